#pragma once

#include <string>

#include "data/engine/engine.hpp"

namespace tidemark {

/// Whether the query only scans, computes, numbers and filters. Then several threads give its rows in the order of its
/// source, which a join, and so a subquery, does not. Throws QueryError.
[[nodiscard]] bool keeps_row_order(Engine& engine, const std::string& select);

}  // namespace tidemark
