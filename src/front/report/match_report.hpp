#pragma once

#include "front/report/output.hpp"
#include "measure/pattern/listing.hpp"

namespace tidemark {

constexpr std::size_t k_matches_shown = 50;  ///< In text.

[[nodiscard]] Output match_output(const Pattern& pattern, const Listing& listing, bool timeouts, const Zone& zone);

}  // namespace tidemark
