#pragma once

#include <memory>
#include <string>

#include "base/address.hpp"
#include "history/store/store.hpp"

namespace tidemark {

/// The store for `memory:`, a postgresql:// URL, a path that ends in .json, or any other path, for SQLite. Only with
/// Access::write is a missing one created. One of a newer format is refused, untouched.
[[nodiscard]] std::unique_ptr<Store> open_store(const Address& address, Access access);
/// Null if there is none. A file of no bytes is none.
[[nodiscard]] std::unique_ptr<Store> open_if_there(const Address& address);
/// Whether the file starts as a repository of either format does.
[[nodiscard]] bool looks_like_store(const std::string& path);

}  // namespace tidemark
