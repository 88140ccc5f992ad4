#pragma once

#include <memory>
#include <string>

#include "history/store/store.hpp"

namespace tidemark {

/// `location` is `memory:`, a postgresql:// URL, a path that ends in .json, or any other path, for SQLite. Only with
/// Access::write is a missing store created. A store of a newer format is refused, untouched.
[[nodiscard]] std::unique_ptr<Store> open_store(const std::string& location, Access access);
/// A file of no bytes is none.
[[nodiscard]] bool store_exists(const std::string& location);
/// Whether the file starts as a repository of either format does.
[[nodiscard]] bool looks_like_store(const std::string& path);

}  // namespace tidemark
