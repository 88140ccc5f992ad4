#include "logic/strategy/auto/routine.hpp"

#include <algorithm>
#include <array>
#include <functional>

namespace tidemark {
namespace {

constexpr std::int64_t k_slots_a_day = 96;
constexpr std::int64_t k_days_compared = 7;
constexpr std::int64_t k_weeks_compared = 5;
constexpr std::int64_t k_ring_size = 4096;  // Six weeks, as a power of two.

}  // namespace

Routine::Routine() : ring_(k_ring_size) {}

std::int64_t Routine::slot_of(WallTime time) {
  using Quarters = std::chrono::duration<std::int64_t, std::ratio<900>>;
  return std::chrono::floor<Quarters>(time.time_since_epoch()).count();
}

std::size_t Routine::place_of(std::int64_t number) { return static_cast<std::size_t>(number) % k_ring_size; }

void Routine::learn(WallTime time, double value) {
  const std::int64_t number = slot_of(time);
  Slot& slot = ring_[place_of(number)];
  if (slot.number != number) slot = {number};
  slot.values.take_in({value, value});
  if (newest_ && number > *newest_)
    slots_apart_.add(static_cast<double>(std::min(number - *newest_, k_slots_a_day / 2)));
  newest_ = std::max(newest_.value_or(number), number);
}

Span Routine::seen_around(std::int64_t number, std::int64_t reach) const {
  Span seen = k_empty_span;
  for (std::int64_t near = number - reach; near <= number + reach; ++near) {
    if (const Slot& slot = ring_[place_of(near)]; slot.number == near) seen.take_in(slot.values);
  }
  return seen;
}

std::optional<Span> Routine::usual(WallTime time, Cycle cycle) const {
  if (!newest_) return std::nullopt;
  const std::int64_t length = cycle == Cycle::day ? k_slots_a_day : 7 * k_slots_a_day;
  const std::int64_t cycles = cycle == Cycle::day ? k_days_compared : k_weeks_compared;
  // Points that are hours apart are seldom taken at the very same time.
  const auto reach = static_cast<std::int64_t>(std::max(tuning::k_wander_slots, slots_apart_.value() / 3));
  const std::int64_t number = slot_of(time);
  const std::int64_t first = 1 + std::max<std::int64_t>(0, number - *newest_) / length;  // After a gap, from before it.
  std::array<double, k_days_compared> lows{};
  std::array<double, k_days_compared> highs{};
  std::size_t count = 0;
  for (std::int64_t back = first; back < first + cycles; ++back) {
    const Span seen = seen_around(number - back * length, reach);
    if (seen.lower > seen.upper) continue;
    lows.at(count) = seen.lower;
    highs.at(count++) = seen.upper;
  }
  if (count == 0) return std::nullopt;
  // Of two middle values the outer is taken, so that one odd day out of two makes nothing expected.
  const std::size_t middle = (count - 1) / 2;
  std::nth_element(lows.begin(), lows.begin() + middle, lows.begin() + count);
  std::nth_element(highs.begin(), highs.begin() + middle, highs.begin() + count, std::greater{});
  return Span{lows.at(middle), highs.at(middle)};
}

}  // namespace tidemark
