#pragma once

#include "night/run/series_report.hpp"

namespace tidemark {

using AgeWords = std::string (*)(double seconds);
/// Null unless the series' values are ages. A watch's count from the start of their night, and so may lie after it.
[[nodiscard]] AgeWords age_words_for(const SeriesReport& report);

/// Inline SVG of the values, the expected band, the failures and the marks. Its colours are attributes, since some CI
/// viewers block style sheets too.
[[nodiscard]] std::string chart_of(const SeriesReport& report, const Zone& zone);

}  // namespace tidemark
