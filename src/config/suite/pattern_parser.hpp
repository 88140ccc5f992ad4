#pragma once

#include "config/suite/suite.hpp"

namespace tidemark {

/// Reads a check's `pattern`, and names the metric of its count. Throws UsageError.
void read_pattern_check(const Setting& check, const Suite& suite, bool has_source, Leaf& leaf);
/// Reads a pattern that stands in a file of its own. Throws UsageError.
[[nodiscard]] Pattern load_pattern(const std::string& path);

}  // namespace tidemark
