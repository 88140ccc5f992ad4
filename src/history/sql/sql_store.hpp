#pragma once

#include "base/address.hpp"
#include "history/store/store.hpp"

namespace tidemark {

constexpr const char* k_never_written =
    "it is empty, as after a first write or a copy that failed, or a file that was cut";

/// A SQLite file or a PostgreSQL URL. Null if it has no tables yet and `access` is only to read.
[[nodiscard]] std::unique_ptr<Store> open_sql_store(const Address& address, Access access);

}  // namespace tidemark
