#pragma once

// The constants of `auto` that were chosen by measurement; docs/auto.md has the method. A size is in deviations of the
// noise, and a memory is the weight that is left to a point after each newer one.
namespace tidemark::tuning {

// Seasons.
constexpr int k_weeks = 12;             ///< How many weeks the weekdays are learnt from.
constexpr double k_shrink = 16;         ///< An effect counts only beyond this many squared standard errors.
constexpr double k_month_end_peak = 4;  ///< A first one of up to so many times the usual only warns.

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
constexpr double k_width = 3.8;
constexpr double k_few_errors = 6;        ///< With only so many errors to go by, the band is twice as wide.
constexpr double k_normal_tails = 1.07;   ///< Tails that are heavier than normal ones by more than this widen the band,
constexpr double k_heavy_tails = 0.7;     ///< by this share of the excess,
constexpr double k_heaviest_tails = 1.5;  ///< and up to this factor.
constexpr double k_tail_share = 0.005;    ///< Excursions that are rarer, beyond the first one or two, are no habit.
constexpr double k_normal_peak = 2.5;     ///< The habit that normal noise has anyway.
constexpr double k_tail_margin = 3;       ///< What a habit beyond that adds to the band.
constexpr double k_tail_cap = 3;          ///< No habit widens the band more, so that repeated incidents stay incidents.
constexpr double k_afterglow = 0.95;      ///< A value is ebbing if it is below this share of the rush before it.

// Days off.

// Dense series. Memories and horizons are in points.
constexpr double k_short_horizon = 8;
constexpr double k_long_horizon = 64;
constexpr double k_jump_memory = 16;
constexpr double k_long_memory = 1000;
constexpr int k_spike_points = 3;
constexpr double k_spell_points = 72;
constexpr double k_peak_weeks = 6;  ///< A peak is forgotten after both so many weeks and so many points.
constexpr double k_peak_points = 3000;
constexpr double k_lone_peak =
    2;  ///< The habit is at most so many times the second peak, so that one incident hides no other.
constexpr double k_beyond_habit = 1.25;
constexpr double k_dense_width = 4.5;
constexpr double k_routine_width = 3;
constexpr double k_dense_clip = 4;
constexpr double k_wander_slots = 3;   ///< Quarters of an hour by which a daily event may be early or late.
constexpr double k_unexplained = 0.8;  ///< A routine that leaves more of the swings than this is none.
constexpr double k_one_sided = 0.9;    ///< Nor is one that so many values lie to one side of.
constexpr double k_near_nothing = 0.1;
constexpr double k_lasting_share = 0.25;  ///< A spell with so many of its points away was the start of a shift.

constexpr double k_stuck = 1e-4;  ///< Repeats that chance brings more rarely than this are an anomaly.

}  // namespace tidemark::tuning
