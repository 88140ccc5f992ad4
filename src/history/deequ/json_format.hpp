#pragma once

#include "base/node.hpp"
#include "history/store/store.hpp"

namespace tidemark {

// Deequ's file is a list of results. What it has no place for goes under the key `tidemark` in each.

/// Adds one result to the store. Throws Error if it is damaged.
void load_result(Store& store, const Node& result);
/// All that the store holds.
[[nodiscard]] Node results_of(Store& store);

}  // namespace tidemark
