#include "logic/watch/guilty_segment.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "logic/model/blame.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_nights_of_a_mix = 7;
/// A value of more of the rows accounts for any move, and is named only if it is gone altogether.
constexpr double k_largest_part = 0.65;
constexpr double k_largest_lost_part = 0.9;

/// For each value that may be named, its share of the rows on the last nights. None unless those list all values.
std::map<std::string, double> usual_mix(const std::string& column, std::span<const DatedNight* const> past) {
  std::map<std::string, double> shares;
  const std::span nights = past.last(std::min(past.size(), k_nights_of_a_mix));
  for (const DatedNight* dated : nights) {
    const TableProfile& table = dated->night->profile.table;
    const ColumnProfile* then = table.column(lower(column));
    if (then == nullptr || then->times || !then->lists_all_values()) return {};
    for (const Frequent& value : then->values) {
      if (value.text) shares[*value.text] += value.count / table.sampled / static_cast<double>(nights.size());
    }
  }
  return shares;
}

}  // namespace

Tags guilty_segment(const TableProfile& tonight, std::span<const DatedNight* const> past, double usual_rows) {
  Tags guilty;
  double smallest = k_largest_lost_part;
  for (const ColumnProfile& column : tonight.columns) {
    if (!column.lists_all_values() || column.privacy != Privacy::none) continue;
    for (const auto& [text, share] : usual_mix(column.name, past)) {
      const auto found = std::ranges::find(column.values, text_id(text), &Frequent::id);
      const double rows = found != column.values.end() ? found->count / tonight.sampled * tonight.rows : 0;
      // What the other rows say of the night's volume is better than a forecast.
      const double others_move = (tonight.rows - rows) / (1 - share) - usual_rows;
      const double whole_move = tonight.rows - usual_rows;
      if (share >= smallest || (share >= k_largest_part && rows > 0) ||
          !explains(rows - share * usual_rows, whole_move) || 2 * std::abs(others_move) > std::abs(whole_move))
        continue;
      smallest = share;
      guilty = {{column.name, text}};
    }
  }
  return guilty;
}

}  // namespace tidemark
