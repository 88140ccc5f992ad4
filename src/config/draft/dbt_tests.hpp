#pragma once

#include "base/node.hpp"
#include "base/text.hpp"

namespace tidemark {

/// A model, seed, snapshot or source's table, as the warehouse has it.
struct DbtRelation {
  std::string schema{};  ///< Empty where the file does not say.
  std::string name{};
};

/// One use of a generic test, in the same form from either kind of file.
struct DbtTest {
  DbtRelation table{};
  std::string column{};
  std::string type{};    ///< Such as not_null or dbt_utils.recency. A source's freshness is `freshness`.
  Node arguments{};      ///< With those of its config.
  DbtRelation target{};  ///< Of `relationships`.
};

/// From a schema.yml or a manifest.json. What is switched off is left out. Throws UsageError.
[[nodiscard]] std::vector<DbtTest> read_dbt_tests(const std::string& path);

}  // namespace tidemark
