#pragma once

#include <optional>

#include "core/text.hpp"
#include "core/time.hpp"

namespace tidemark {

/// A path with `{date}` in it that stands for most of `paths`, and a `*` where their names differ otherwise. Nothing if
/// they have no dates.
[[nodiscard]] std::optional<std::string> dated_pattern(const Names& paths, const Zone& zone);

/// The period of files with these dates, as a suite's `every`.
[[nodiscard]] std::string period_of(const std::vector<Timestamp>& dates, const Zone& zone);

}  // namespace tidemark
