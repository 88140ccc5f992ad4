#pragma once

#include "repository/store.hpp"

namespace tidemark {

[[nodiscard]] std::unique_ptr<Store> open_sqlite_store(const std::string& path, Access access);

}  // namespace tidemark
