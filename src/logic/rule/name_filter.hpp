#pragma once

#include <functional>
#include <string>

#include "base/setting.hpp"

namespace tidemark {

/// The series' tag `entity`, in any letter case. Without one, all its tags.
[[nodiscard]] std::string entity_of(const Tags& tags);

/// Reads a window's include_names, exclude_names, include_pattern and exclude_pattern. With nothing to include, every
/// name is; exclusion beats inclusion. Throws UsageError.
[[nodiscard]] std::function<bool(const std::string& name)> parse_name_filter(const Setting& window);

}  // namespace tidemark
