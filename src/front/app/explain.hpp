#pragma once

#include "front/app/context.hpp"
#include "logic/watch/learnt.hpp"

namespace tidemark {

struct ExplainedWatch {
  std::string dataset{};
  std::string name{};
  Zone zone{};
  std::optional<Duration> every{};
  Learnt learnt{};
};

/// For each watch of the suite, and each of its tables. It reads no data, and changes nothing. Throws UsageError if the
/// suite has no watch.
[[nodiscard]] std::vector<ExplainedWatch> explain_watches(const RepositoryOptions& options, Timestamp now);

}  // namespace tidemark
