#pragma once

#include "history/store/store.hpp"

namespace tidemark {

/// Deequ's file format. Each transaction reads the whole file, and a commit replaces it in one step.
[[nodiscard]] std::unique_ptr<Store> open_json_store(const std::string& path);

}  // namespace tidemark
