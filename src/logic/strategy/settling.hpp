#pragma once

#include <cstddef>

#include "base/time.hpp"

// The life of a shift, for `auto` and the watch alike.
namespace tidemark::settling {

/// It fails on up to so many nights. If they agree, it is the new normal from the next.
constexpr std::size_t k_nights = 3;
/// For so long the old level passes too, so that a repair raises no alarm.
constexpr Millis k_old_level_passes = 14 * k_day;

/// A count of rows that is down to this share has lost half, give or take a night's noise. That never settles.
constexpr double k_about_half = 0.56;

}  // namespace tidemark::settling
