#pragma once

#include <memory>

#include "history/store/store.hpp"

namespace tidemark {

/// Brings rows that were written in the format `from` up to date, within the store's transaction.
void upgrade_rows(Store& store, std::size_t from);

/// A store of an earlier format as one of the present. A writer upgrades its rows for good, and a reader in memory.
[[nodiscard]] std::unique_ptr<Store> upgrading(std::shared_ptr<Store> old);

}  // namespace tidemark
