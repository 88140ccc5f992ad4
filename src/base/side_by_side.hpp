#pragma once

#include <cstddef>
#include <functional>

namespace tidemark {

/// Calls `work` for each item from 0 to `items`, on up to `workers` threads, of which the caller's is worker 0. Items
/// begin in order, so one may wait for an earlier one. After an exception no further item begins, and that of the
/// earliest item is thrown again. Within another's work it uses no further threads.
void side_by_side(std::size_t items, std::size_t workers,
                  const std::function<void(std::size_t item, std::size_t worker)>& work);

}  // namespace tidemark
