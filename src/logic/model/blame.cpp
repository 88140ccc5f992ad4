#include "logic/model/blame.hpp"

#include <algorithm>
#include <functional>

namespace tidemark {

bool Blame::explains_it() const {
  constexpr double k_enough = 0.8;
  return share >= k_enough;
}

Blame blame(double whole_move, std::span<const double> part_moves, std::size_t most) {
  const auto share_of = [&](std::size_t place) { return part_moves[place] / whole_move; };
  std::vector<std::size_t> along;
  for (std::size_t place = 0; place < part_moves.size(); ++place) {
    if (share_of(place) > 0) along.push_back(place);
  }
  std::ranges::stable_sort(along, std::greater{}, share_of);
  Blame found;
  for (const std::size_t place : along) {
    if (found.parts.size() == most || found.explains_it()) break;
    found.parts.push_back(place);
    found.share += share_of(place);
  }
  return found;
}

}  // namespace tidemark
