#pragma once

#include "verify/tracks.hpp"

namespace tidemark {

/// Inline SVG of the values, the expected band, the failures and the marks. Its colours are attributes, since some CI
/// viewers block style sheets too.
[[nodiscard]] std::string chart_of(const Track& track, const Zone& zone);

}  // namespace tidemark
