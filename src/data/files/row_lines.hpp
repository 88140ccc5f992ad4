#pragma once

#include <vector>

#include "data/files/layout.hpp"

namespace tidemark {

// On which line of a text file a row begins. Rows and lines count from 1, and `rows` are in rising order. The result
// ends early where the rest cannot be told.

[[nodiscard]] std::vector<std::size_t> lines_of_rows(const std::string& path, const Layout& layout, Quoting quoting,
                                                     const std::vector<std::size_t>& rows);
/// For as long as the file has one object on each line.
[[nodiscard]] std::vector<std::size_t> lines_of_records(const std::string& path, const std::vector<std::size_t>& rows);

}  // namespace tidemark
