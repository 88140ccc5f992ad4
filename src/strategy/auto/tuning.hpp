#pragma once

// The constants of `auto` that were chosen by measurement; docs/auto.md has the method. A size is in deviations of the
// noise, and a memory is the weight that is left to a point after each newer one.
namespace tidemark::tuning {

// Seasons.
constexpr int k_cycles = 12;     ///< How many weeks, or days, a season is learnt from.
constexpr double k_shrink = 16;  ///< An effect counts only beyond this many squared standard errors.

// The level.
constexpr double k_gate = 2.5;  ///< A larger error moves the level no further, and three in a row are a shift.
constexpr double k_reject = 5;  ///< A larger one does not move it at all.
constexpr double k_memory = 0.99;

// The noise.
constexpr double k_recent_memory = 0.7;
constexpr double k_clip = 8;          ///< No error counts as larger.
constexpr double k_gross = 20;        ///< A larger one is an incident, and says nothing of the noise.
constexpr double k_near_floor = 1.3;  ///< Noise within this factor of its floor is known, not estimated.

// The band.
constexpr double k_width = 4.25;
constexpr double k_tail_share = 0.005;  ///< Excursions that are rarer, beyond the first one or two, are no habit.
constexpr double k_normal_peak = 2.5;   ///< The habit that normal noise has anyway.
constexpr double k_tail_margin = 3;     ///< What a habit beyond that adds to the band.
constexpr double k_tail_cap = 3;        ///< No habit widens the band more, so that repeated incidents stay incidents.
constexpr double k_afterglow = 0.95;    ///< A value is ebbing if it is below this share of the rush before it.

constexpr double k_stuck = 1e-4;  ///< Repeats that chance brings more rarely than this are an anomaly.

}  // namespace tidemark::tuning
