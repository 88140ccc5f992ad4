#pragma once

#include <optional>

#include "base/text.hpp"
#include "base/time.hpp"

namespace tidemark {

/// A path with `{date}` in it that stands for most of `paths`, and a `*` where their names differ otherwise. Nothing if
/// they have no dates. Throws UsageError if they are of several feeds.
[[nodiscard]] std::optional<std::string> dated_pattern(const Names& paths, const Zone& zone);

/// The period of files with these dates, as a suite's `every`.
[[nodiscard]] std::string period_of(const std::vector<Timestamp>& dates, const Zone& zone);

/// The names of the weekdays that none of the `days` is, if those span two weeks.
[[nodiscard]] Names idle_weekdays(const std::vector<Timestamp>& days, const Zone& zone);

}  // namespace tidemark
