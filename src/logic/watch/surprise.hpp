#pragma once

#include <functional>
#include <span>

#include "base/time.hpp"

namespace tidemark {

// How unlikely a value is, given its past. A score is -log10 of the chance of one as far out.

/// A night's place in the calendar.
struct When {
  Timestamp time{};
  double periods = 0;  ///< From any fixed start.
  int weekday = 0;     ///< Monday is 0.
};

struct Reading {
  const When* when = nullptr;
  double value = 0;
  double of = 0;  ///< For a share, how many it is a share of.
};
using Readings = std::span<const Reading>;

enum class Side { rise, fall, both };

/// A week shows each weekday once, so that none comes as a surprise.
constexpr std::size_t k_nights_to_learn = 7;
constexpr double k_certain = 99;

/// How a level is compared.
struct LevelScale {
  std::function<double(double)> of{};  ///< A rising function, under which its noise is about even.
  double least_noise = 0;              ///< On that scale. It keeps a steady signal from alarming for a trifle.
  Side side = Side::both;
  bool by_weekday = false;  ///< A value of another weekday is no excuse.
};

struct Surprise {
  double score = 0;
  bool rose = false;
  bool is_weekly = false;  ///< It was held against its own weekday.
};

/// `past` is oldest first. With less than `k_nights_to_learn` of it, nothing is surprising.
[[nodiscard]] Surprise level_surprise(Readings past, const Reading& tonight, const LevelScale& scale);
/// What a share is of, which decides how small a change is worth a failure.
enum class Trait {
  defect,   ///< No sound row has it, as with a garbled cell. Where none had, about 2% fail.
  content,  ///< Sound rows may come to have it, as with a 0 or a new category. Where none had, about 10% fail.
};

/// It must be unlikely both by how the share has varied, and by how few rows it rests on.
[[nodiscard]] Surprise share_surprise(Readings past, const Reading& tonight, Side side, Trait trait);

[[nodiscard]] inline Surprise weaker(const Surprise& a, const Surprise& b) { return a.score <= b.score ? a : b; }
[[nodiscard]] inline Surprise stronger(const Surprise& a, const Surprise& b) { return a.score >= b.score ? a : b; }

/// Whether some of the readings, of which there must be one, are as far out on the side that matters.
[[nodiscard]] bool is_matched(Readings past, double value, Side side);

}  // namespace tidemark
