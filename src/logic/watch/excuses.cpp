#include "logic/watch/excuses.hpp"

#include <cmath>
#include <set>

namespace tidemark {
namespace {

/// On the signal's scale, a peak may be this many times as high as the last.
constexpr double k_peak_growth = 1.6;
constexpr double k_days_of_a_month = 30.4;

}  // namespace

bool is_explained_by_a_holiday(const Signal& signal, const When& tonight) {
  const bool is_of_delivery =
      signal.kind->aspect == Aspect::rows || signal.kind->aspect == Aspect::age || signal.kind.is("unchanged");
  return tonight.is_holiday && signal.finding.nature != Nature::news && (is_of_delivery || !signal.is_defect());
}

bool comes_each_month(const Signal& signal, const When& tonight, const Lessons& lessons) {
  if (signal.finding.nature != Nature::shift || signal.error == 0) return false;
  std::set<long> months_ago;
  for (const DatedNight& dated : lessons.nights()) {
    const auto fault = dated.night->faults.find(signal.topic);
    if (fault == dated.night->faults.end() || fault->second.nature == Nature::defect ||
        !tonight.has_place_in_month_of(dated.when) || lessons.is_excluded(dated, signal.topic))
      continue;

    const auto move = fault->second.moves.find(signal.kind.name());
    const double ratio = move != fault->second.moves.end() ? signal.error / move->second : 0;
    if (ratio > 0 && ratio <= k_peak_growth)
      months_ago.insert(std::lround((tonight.periods - dated.when.periods) / k_days_of_a_month));
  }
  return months_ago.contains(1) && (tonight.is_at_month_turn() || months_ago.contains(2));
}

}  // namespace tidemark
