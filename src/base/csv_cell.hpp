#pragma once

#include <string>

namespace tidemark {

/// With an apostrophe before what a spreadsheet would run, and control characters made visible.
[[nodiscard]] std::string harmless_cell(std::string text);
/// The same, in quotes where CSV needs them.
[[nodiscard]] std::string csv_text_cell(const std::string& raw);

}  // namespace tidemark
