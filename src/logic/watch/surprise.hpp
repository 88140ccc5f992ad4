#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "logic/watch/forecast.hpp"
#include "logic/watch/signal_kinds.hpp"

// How unlikely a value is, given its past. A score is -log10 of the chance of one as far out.
namespace tidemark {

constexpr double k_certain = 99;

/// A night from which a signal may be on another level. If it is, its earlier values are moved by as much, so that its
/// rhythm and its noise carry over.
struct Break {
  Timestamp time{};
  bool old_level_passes = false;
  bool is_on_trial = false;  ///< It counts only if the nights since agree with each other.
  bool is_own = true;        ///< Of the signal's topic, and not of another that may have taken it along.
};

struct Reading {
  const When* when = nullptr;
  double value = 0;
  double of = 0;                    ///< For a share, how many it is a share of.
  std::span<const Break> breaks{};  ///< Of tonight's reading: those before it, oldest first.
};
using Readings = std::span<const Reading>;

enum class Side { rise, fall, both };

/// How a level is compared.
struct LevelScale {
  std::function<double(double)> of{};  ///< A rising function, under which its noise is about even.
  double least_noise = 0;              ///< On that scale. It keeps a steady signal from alarming for a trifle.
  Side side = Side::both;
  bool by_weekday = false;       ///< A value of another weekday is no excuse.
  bool has_long_memory = false;  ///< It may go back to wherever it has been, and not only in the last two weeks.
};

struct Surprise {
  double score = 0;
  double error = 0;                          ///< From what was expected, on the signal's scale.
  bool is_weekly = false;                    ///< It was held against its own weekday.
  bool is_old_level = false;                 ///< It is no surprise only since it is back where it was before a break.
  Timestamp level_since = Timestamp::min();  ///< The last break at which the signal moved.
  std::vector<const When*> bad_nights{};     ///< Those that it left out of the past.

  [[nodiscard]] bool rests_on(const When* night) const {
    return night->time >= level_since && std::ranges::count(bad_nights, night) == 0;
  }
};

/// `past` is oldest first. With less than `k_nights_to_learn` of it, nothing is surprising.
[[nodiscard]] Surprise level_surprise(Readings past, const Reading& tonight, const LevelScale& scale);

/// It must be unlikely both by how the share has varied, and by how few rows it rests on.
[[nodiscard]] Surprise share_surprise(Readings past, const Reading& tonight, Side side, Trait trait);

[[nodiscard]] inline Surprise weaker(const Surprise& a, const Surprise& b) { return a.score <= b.score ? a : b; }
[[nodiscard]] inline Surprise stronger(const Surprise& a, const Surprise& b) { return a.score >= b.score ? a : b; }

}  // namespace tidemark
