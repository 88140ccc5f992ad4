#include "night/run/stray_periods.hpp"

#include <algorithm>
#include <set>
#include <vector>

namespace tidemark {

TimeRange main_range(const std::set<Timestamp>& periods, const Duration& period) {
  // A pause of a season is no stray date, however short the history after it.
  constexpr int k_least_gap_periods = 200;
  constexpr int k_least_gap_ratio = 2;
  const std::vector<Timestamp> all{periods.begin(), periods.end()};
  // Widens the bulk from the middle period, across the smaller gap first, until that gap is too wide.
  std::size_t first = all.size() / 2;
  std::size_t last = first;
  while (first > 0 || last + 1 < all.size()) {
    const Millis before = first > 0 ? all[first] - all[first - 1] : Millis::max();
    const Millis after = last + 1 < all.size() ? all[last + 1] - all[last] : Millis::max();
    const Millis gap = std::min(before, after);
    const bool is_bulk = 2 * (last - first + 1) >= all.size();
    if (is_bulk && gap > k_least_gap_periods * period.nominal() && gap > k_least_gap_ratio * (all[last] - all[first]))
      return {all[first], all[last]};
    before <= after ? --first : ++last;
  }
  return {all.front(), all.back()};
}

}  // namespace tidemark
