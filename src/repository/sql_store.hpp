#pragma once

#include "repository/store.hpp"

namespace tidemark {

/// A SQLite file or a PostgreSQL URL. Null if it has no tables yet and `access` is only to read.
[[nodiscard]] std::unique_ptr<Store> open_sql_store(const std::string& location, Access access);

}  // namespace tidemark
