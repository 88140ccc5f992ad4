#include "logic/watch/precedent.hpp"

#include <algorithm>

namespace tidemark {
namespace {

/// A table that has left the state more seldom may well stay in it for good.
constexpr std::size_t k_least_other_nights = 4;
constexpr double k_chance_of_outlasting = 0.001;

}  // namespace

Precedent precedent_in(const std::vector<bool>& past) {
  if (std::ranges::count(past, true) == 0) return Precedent::none;
  std::size_t run = 0;  // At the end, that which leads up to tonight.
  std::size_t longest = 0;
  std::size_t alike = 0;
  std::size_t others = 0;
  for (const bool was_so : past) {
    if (was_so) {
      ++run;
      continue;
    }
    longest = std::max(longest, run);
    alike += run;
    run = 0;
    ++others;
  }
  if (others < k_least_other_nights || run < longest) return Precedent::usual;
  // By Laplace's rule of succession, so that few nights prove little.
  double chance = 1;
  for (std::size_t night = 0; night <= run; ++night)
    chance *= static_cast<double>(alike + night + 1) / static_cast<double>(alike + others + night + 2);
  return chance < k_chance_of_outlasting ? Precedent::outlasted : Precedent::usual;
}

}  // namespace tidemark
