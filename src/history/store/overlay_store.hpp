#pragma once

#include <memory>

#include "history/store/store.hpp"

namespace tidemark {

/// Reads as `base` would after the writes that were made here, which stay in memory. So a dry run and a backtest can
/// take the very path of a run, without a lock and on a read-only repository.
[[nodiscard]] std::unique_ptr<Store> overlay_on(std::shared_ptr<Store> base);

}  // namespace tidemark
