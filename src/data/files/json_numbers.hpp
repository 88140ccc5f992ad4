#pragma once

#include <string>

namespace tidemark {

/// DuckDB reads a JSON number with a fraction as a double. This copies the file, with quotes around each one that would
/// lose digits that way. False, and without a copy, if there is none. Throws Error.
[[nodiscard]] bool write_with_long_numbers_quoted(const std::string& path, const std::string& copy);

}  // namespace tidemark
