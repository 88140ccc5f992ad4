#pragma once

#include "data/database/database.hpp"

namespace tidemark {

// What the vendors' own files share.

constexpr int k_lock_wait_seconds = 120;
constexpr int k_connect_seconds = 15;

template <class Connection>
[[nodiscard]] std::unique_ptr<Database> open_as(const std::string& location, const DatabaseOptions& options) {
  return std::make_unique<Connection>(location, options);
}

/// A cell that came as text, as the value that its column's type makes it.
[[nodiscard]] Value typed_value(std::string_view text, DbType type);
/// Bytes as text, the way PostgreSQL writes them.
[[nodiscard]] std::string hex_text(std::string_view bytes);

}  // namespace tidemark
