
#include "logic/watch/natures.hpp"
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include "logic/strategy/settling.hpp"

namespace tidemark {
namespace {

/// A usual value that is down to this much of its least share has vanished, and not only dwindled.
constexpr double k_vanished = 0.1;
/// Two columns have traded places if each is at most this far from the other's past, as a share of how far from its
/// own.
constexpr double k_swapped_distance = 0.4;
/// No choice of rows makes a column this many times as large or small.
constexpr double k_other_unit = 8;
/// Nor does it make its cells differ by this many times as much.
constexpr double k_mixed_units = 2.5;

constexpr std::size_t k_most_columns_paired = 20;

/// No cell had the flaw that the signal counts.
bool was_flawless(const Signal& signal) {
  const double flawless = signal.kind.is("completeness") ? 1 : 0;
  return signal.kind->trait == Trait::defect &&
         std::ranges::all_of(signal.past, [&](const Point& then) { return then.value == flawless; });
}

bool is_grave(const Signal& signal) {
  const Finding& found = signal.finding;
  switch (signal.kind->gravity) {
    case Gravity::never:
      return false;
    case Gravity::half_lost:
      return signal.topic.segment.empty() && signal.error <= std::log(settling::k_about_half);
    case Gravity::emptied:
      return signal.is_suspect || found.lower == 1 ||
             found.value <= settling::k_about_half * (found.lower + found.upper) / 2;
    case Gravity::other_unit:
      return signal.is_suspect || std::abs(signal.error) >= std::log(k_other_unit);
    case Gravity::mixed_units:
      return signal.error >= std::log(k_mixed_units);
    case Gravity::took_over:
      return found.value == 1 || (found.upper == 0 && found.value > 0.5) || (found.lower == 1 && found.value < 0.5);
    case Gravity::sentinel:
    case Gravity::stale:
      return signal.is_suspect;
  }
  return false;
}

Nature nature_of(const Signal& signal) {
  if (signal.finding.nature) return *signal.finding.nature;
  // What only one night had is no norm yet, since that night may be the wrong one.
  if (!signal.topic.column.empty() && signal.finding.history_points == 1) return Nature::shift;
  return is_grave(signal) ? Nature::defect : signal.kind->nature;
}

Aspect aspect_of(const Signal& signal) {
  const Finding& found = signal.finding;
  if (signal.kind->aspect != Aspect::values) return signal.kind->aspect;
  if (signal.kind.is("usual_value_share") && found.value <= k_vanished * found.lower) return Aspect::lost_value;
  if (signal.kind.is("top_share") && found.value == 1) return Aspect::new_value;
  // Any part of flawless rows is flawless.
  return was_flawless(signal) || (signal.kind.is("magnitude") && is_grave(signal)) ? Aspect::defect : Aspect::values;
}

double log_distance(double a, double b) { return std::abs(std::log((a + 1e-9) / (b + 1e-9))); }

/// A column that is out, tonight and on its last sound night.
struct ChangedColumn {
  Signal* worst;
  const ColumnProfile* now;
  const ColumnProfile* before;
};

std::vector<ChangedColumn> changed_columns(std::vector<Signal>& out, const Profile& tonight, const Lessons& lessons) {
  std::vector<ChangedColumn> changed;
  std::set<std::string> seen;
  for (Signal& signal : out) {
    const std::string& name = signal.topic.column;
    if (name.empty() || signal.family == Family::rules || signal.family == Family::past ||
        signal.topic != Topic{.column = name} || !seen.insert(name).second)
      continue;
    const std::vector<const DatedNight*> sound = lessons.about(signal.topic);
    const ChangedColumn column{&signal, tonight.table.column(name),
                               sound.empty() ? nullptr : sound.back()->night->profile.table.column(name)};
    if (column.now != nullptr && column.before != nullptr && changed.size() < k_most_columns_paired)
      changed.push_back(column);
  }
  return changed;
}

void mark_swaps(const std::vector<ChangedColumn>& changed) {
  for (auto a = changed.begin(); a != changed.end(); ++a) {
    for (auto b = a + 1; b != changed.end(); ++b) {
      if (column_distance(*a->now, *b->before) > k_swapped_distance * column_distance(*a->now, *a->before) ||
          column_distance(*b->now, *a->before) > k_swapped_distance * column_distance(*b->now, *b->before))
        continue;
      a->worst->aspect = b->worst->aspect = Aspect::structure;
      a->worst->finding.nature = b->worst->finding.nature = Nature::defect;
      a->worst->finding.message.add_clause("it seems to have traded places with " + b->now->name);
      break;
    }
  }
}

}  // namespace

double column_distance(const ColumnProfile& a, const ColumnProfile& b) {
  double sum = log_distance(a.distinct + 1, b.distinct + 1) + (a.kind == b.kind ? 0 : 1);
  if (a.numbers && b.numbers) sum += log_distance(a.numbers->magnitude, b.numbers->magnitude);
  if (a.numbers && b.numbers)
    sum += std::abs(a.numbers->negatives / a.numbers->count - b.numbers->negatives / b.numbers->count);
  if (a.text && b.text) sum += log_distance(a.text->length, b.text->length);
  for (const Frequent& value : a.values) {
    if (std::ranges::count(b.values, value.id, &Frequent::id) == 0) sum += value.count / a.cells;
  }
  return sum;
}

void classify(std::vector<Signal>& out, const Profile& tonight, const Lessons& lessons) {
  for (Signal& signal : out) {
    signal.aspect = aspect_of(signal);
    signal.finding.nature = nature_of(signal);
  }
  mark_swaps(changed_columns(out, tonight, lessons));
}

}  // namespace tidemark
