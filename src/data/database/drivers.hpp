#pragma once

#include "data/database/database.hpp"

namespace tidemark {

constexpr int k_lock_wait_seconds = 120;
constexpr int k_connect_seconds = 15;

[[nodiscard]] std::unique_ptr<Database> open_sqlite(const std::string& path, const DatabaseOptions& options);
[[nodiscard]] std::unique_ptr<Database> open_postgres(const std::string& url, const DatabaseOptions& options);
[[nodiscard]] std::unique_ptr<Database> open_mysql(const std::string& url, const DatabaseOptions& options);
[[nodiscard]] std::unique_ptr<Database> open_trino(const std::string& url, const DatabaseOptions& options);

/// A cell that came as text, as the value that its column's type makes it.
[[nodiscard]] Value typed_value(std::string_view text, DbType type);
/// Bytes as text, the way PostgreSQL writes them.
[[nodiscard]] std::string hex_text(std::string_view bytes);

}  // namespace tidemark
