#include "logic/watch/aspects.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace tidemark {
namespace {

/// A usual value that is down to this much of its least share has vanished, and not only dwindled.
constexpr double k_vanished = 0.1;
/// Two columns have traded places if each is at most this far from the other's past, as a share of how far from its
/// own.
constexpr double k_swapped_distance = 0.4;
/// No choice of rows makes a column this many times as large or small.
constexpr double k_other_unit = 20;
constexpr std::size_t k_most_columns_paired = 20;

struct NamedAspect {
  std::string_view signal;
  Aspect aspect;
};

constexpr std::array k_signal_aspects{
    NamedAspect{"size", Aspect::rows},
    NamedAspect{"repeated_data", Aspect::rows},
    NamedAspect{"repeated_rows", Aspect::repeated_rows},
    NamedAspect{"column_exists", Aspect::structure},
    NamedAspect{"kind_changed", Aspect::structure},
    NamedAspect{k_key_rows, Aspect::keys},
    NamedAspect{k_missing_keys, Aspect::keys},
    NamedAspect{"repeated_keys", Aspect::keys},
    NamedAspect{"repeated_share", Aspect::keys},
    NamedAspect{"newest_age", Aspect::age},
    NamedAspect{"median_age", Aspect::age},
    NamedAspect{"early_age", Aspect::age},
    NamedAspect{"date_part_share", Aspect::age},
    NamedAspect{"new_value_share", Aspect::new_value},
    NamedAspect{"new_shape_share", Aspect::new_value},
};

Aspect aspect_of(const Signal& signal) {
  const auto* named = std::ranges::find(k_signal_aspects, signal.name, &NamedAspect::signal);
  if (named != k_signal_aspects.end()) return named->aspect;
  if (signal.name == "usual_value_share" && signal.value <= k_vanished * signal.lower) return Aspect::lost_value;
  if (signal.name == "top_share" && signal.value == 1) return Aspect::new_value;
  if (signal.name == "magnitude" &&
      (signal.value > k_other_unit * signal.upper || k_other_unit * signal.value < signal.lower))
    return Aspect::defect;
  // Any part of flawless rows is flawless.
  const bool was_flawless = std::ranges::all_of(
      signal.past, [&](const Point& then) { return then.value == (signal.name == "completeness" ? 1 : 0); });
  return signal.trait == Trait::defect && was_flawless ? Aspect::defect : Aspect::values;
}

double log_distance(double a, double b) { return std::abs(std::log((a + 1e-9) / (b + 1e-9))); }

/// How unlike two columns are. Each of its terms is about 1 for a plain difference.
double distance(const ColumnProfile& a, const ColumnProfile& b) {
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

const ColumnProfile* column_in(const Profile& profile, const std::string& name) {
  const auto found = std::ranges::find_if(profile.table.columns,
                                          [&](const ColumnProfile& column) { return lower(column.name) == name; });
  return found != profile.table.columns.end() ? &*found : nullptr;
}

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
    if (name.empty() || signal.topic != Topic{.column = name} || !seen.insert(name).second) continue;
    const std::vector<const DatedNight*> sound = lessons.about(signal.topic);
    const ChangedColumn column{&signal, column_in(tonight, name),
                               sound.empty() ? nullptr : column_in(sound.back()->night->profile, name)};
    if (column.now != nullptr && column.before != nullptr && changed.size() < k_most_columns_paired)
      changed.push_back(column);
  }
  return changed;
}

void mark_swaps(const std::vector<ChangedColumn>& changed) {
  for (auto a = changed.begin(); a != changed.end(); ++a) {
    for (auto b = a + 1; b != changed.end(); ++b) {
      if (distance(*a->now, *b->before) > k_swapped_distance * distance(*a->now, *a->before) ||
          distance(*b->now, *a->before) > k_swapped_distance * distance(*b->now, *b->before))
        continue;
      a->worst->aspect = b->worst->aspect = Aspect::structure;
      a->worst->message.add_clause("it seems to have traded places with " + b->now->name);
      break;
    }
  }
}

}  // namespace

void assign_aspects(std::vector<Signal>& out, const Profile& tonight, const Lessons& lessons) {
  for (Signal& signal : out) signal.aspect = aspect_of(signal);
  mark_swaps(changed_columns(out, tonight, lessons));
}

}  // namespace tidemark
