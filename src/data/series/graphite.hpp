#pragma once

#include <string_view>

#include "data/series/series_sample.hpp"

namespace tidemark {

/// A line of Graphite's plain text: a path, a value and a time in seconds.
[[nodiscard]] std::optional<SeriesSample> parse_graphite_line(std::string_view line);

}  // namespace tidemark
