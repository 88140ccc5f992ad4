#pragma once

#include "config/suite/suite.hpp"
#include "front/app/context.hpp"
#include "history/ledger/ledger.hpp"
#include "logic/watch/learnt.hpp"

namespace tidemark {

struct ExplainedWatch {
  std::string dataset{};
  std::string name{};
  Zone zone{};
  std::optional<Duration> every{};
  Learnt learnt{};
};

/// For each watch of a suite that has met its repository.
[[nodiscard]] std::vector<ExplainedWatch> explain_suite(const Suite& suite, const Ledger& ledger);

/// For each watch of the suite, and each of its tables. It reads no data, and changes nothing. Throws UsageError if the
/// suite has no watch.
[[nodiscard]] std::vector<ExplainedWatch> explain_watches(const RepositoryOptions& options, Timestamp now);

}  // namespace tidemark
