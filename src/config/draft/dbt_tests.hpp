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
  std::string type{};          ///< Such as not_null or dbt_utils.recency. A source's freshness is `freshness`.
  Node arguments{};            ///< With those of its config.
  DbtRelation target{};        ///< Of `relationships`.
  Names more_columns{};        ///< Of a constraint on several.
  std::string name{};          ///< Only a manifest has it, as it has the next.
  std::string compiled_sql{};  ///< It gives the rows that fail. Empty until dbt has compiled the test.
};

/// A table or a view, or an exposure such as a dashboard, which has only a name.
struct DbtNode {
  DbtRelation relation{};
  bool is_exposure = false;
  std::string owner{};
  std::vector<DbtRelation> inputs{};  ///< Those of an ephemeral model stand in its place.
};

struct DbtContents {
  std::vector<DbtTest> tests{};  ///< With the constraints, each as the tests that say the same.
  std::vector<DbtNode> nodes{};  ///< Only a manifest has them.
};

/// From a schema.yml or a manifest.json. What is switched off is left out. Throws UsageError.
[[nodiscard]] DbtContents read_dbt(const std::string& path);

}  // namespace tidemark
