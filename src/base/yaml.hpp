#pragma once

#include <string>

#include "base/node.hpp"

namespace tidemark {

/// Reads YAML, and so JSON. Every scalar but null stays text, for its reader to interpret: a tag `1.10` or `no` is then
/// what it looks like. Throws UsageError, placed in `file`.
[[nodiscard]] Node parse_yaml(const std::string& text, const std::string& file);

/// The value of a flag that takes short text or a mapping, as a suite's key does.
[[nodiscard]] Node parse_flag_value(const std::string& text, const std::string& flag);

}  // namespace tidemark
