#pragma once

#include "night/run/series_report.hpp"

namespace tidemark {

/// Inline SVG of the values, the expected band, the failures and the marks. Its colours are attributes, since some CI
/// viewers block style sheets too.
[[nodiscard]] std::string chart_of(const SeriesReport& report, const Zone& zone);

}  // namespace tidemark
