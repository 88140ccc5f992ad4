#pragma once

#include <optional>
#include <string>

#include "base/digest_key.hpp"
#include "history/ledger/ledger.hpp"

namespace tidemark {

/// The key of a suite's digests. It is on the series without metric and tags, since it serves all of the suite's runs.
struct SuiteKey {
  static constexpr const char* k_kind = "key";
  std::string suite{};
  DigestKey key{};

  [[nodiscard]] Record encode() const;
  [[nodiscard]] static SuiteKey decode(const Record& record);
};

/// Nothing for a suite that has stored no digest.
[[nodiscard]] std::optional<DigestKey> find_key(const Ledger& ledger, const std::string& suite);
[[nodiscard]] DigestKey find_or_make_key(Ledger& ledger, const std::string& suite);

}  // namespace tidemark
