#pragma once

#include <map>

#include "config/draft/dbt_tests.hpp"

namespace tidemark {

/// `built` has each table and view by its id in the manifest.
[[nodiscard]] std::vector<DbtNode> read_dbt_graph(const Node& manifest,
                                                  const std::map<std::string, DbtRelation>& built);

}  // namespace tidemark
