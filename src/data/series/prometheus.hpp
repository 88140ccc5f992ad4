#pragma once

#include <set>
#include <string_view>

#include "data/series/series_sample.hpp"

namespace tidemark {

/// A trimmed line of Prometheus's text exposition format.
[[nodiscard]] std::optional<SeriesSample> parse_prometheus_sample(std::string_view rest);
/// The names of the samples that count up, by a comment such as "# TYPE requests counter".
[[nodiscard]] std::set<std::string> counters_declared_by(std::string_view comment);

}  // namespace tidemark
