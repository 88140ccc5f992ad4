#include "logic/watch/habits.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tidemark {
namespace {

/// A table that has left the state more seldom may well stay in it for good.
constexpr std::size_t k_least_other_nights = 4;
constexpr double k_chance_of_outlasting = 0.001;
/// What has come on so many weekdays may come on any.
constexpr std::size_t k_weekdays_of_any_day = 3;

constexpr std::size_t k_nights_that_tell_the_kind = 28;
constexpr std::size_t k_fewest_steps = 6;
/// Of the steps of a growing table, at most this share falls, and at least the other one rises.
constexpr double k_most_shrinking = 0.1;
constexpr double k_least_growing = 0.5;
constexpr double k_most_rows_changed = 0.1;
/// Where a quarter of the nights add no more rows than these, or change no more than this share, one may bring none.
constexpr double k_few_added_rows = 2;
constexpr double k_few_changed_rows = 0.02;
constexpr double k_weeks_that_tell_a_rest = 8;

double quantile_of(std::vector<double> values, double share) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

/// From each night with rows to the next.
struct TableSteps {
  std::vector<double> added;
  std::vector<double> changed;  ///< Shares, where they are known.
  double unchanged = 0;
  std::vector<int> weekdays;  ///< Of each of `added`.

  [[nodiscard]] bool grows() const {
    double rises = 0;
    double falls = 0;
    double gained = 0;
    double lost = 0;
    for (const double rows : added) {
      (rows > 0 ? rises : falls) += rows != 0 ? 1 : 0;
      (rows > 0 ? gained : lost) += std::abs(rows);
    }
    const auto steps = static_cast<double>(added.size());
    return added.size() >= k_fewest_steps && rises >= k_least_growing * steps && falls <= k_most_shrinking * steps &&
           2 * lost < gained;
  }

  /// A weekday that has always been one of rest says nothing about chance.
  [[nodiscard]] bool are_slight_and_uneven(const StateRecord& stillness) const {
    if (added.size() < k_fewest_steps || changed.empty() || quantile_of(changed, 0.5) > k_few_changed_rows)
      return false;
    std::vector<double> working;
    for (std::size_t i = 0; i < added.size(); ++i) {
      if (!stillness.is_always_so_on(weekdays[i])) working.push_back(added[i]);
    }
    if (2 * working.size() < added.size()) working = added;
    const double few = quantile_of(working, 0.25);
    return few <= k_few_added_rows && (few <= 0 || few != quantile_of(working, 0.75));
  }
};

/// Those on which a file has hardly ever come, where the others have had theirs.
std::set<int> find_weekdays_without_file(const std::vector<DatedNight>& nights) {
  if (nights.empty() || nights.back().when.day_of_month == 0) return {};
  const When& last = nights.back().when;
  const double days = std::min(std::round(last.periods - nights[0].when.periods) + 1, 7 * k_weeks_that_tell_a_rest);
  std::array<double, 7> delivered{};
  for (const DatedNight& dated : nights)
    delivered.at(static_cast<std::size_t>(dated.when.weekday)) += last.periods - dated.when.periods < days ? 1 : 0;
  std::set<int> idle;
  int regular = 0;
  for (int back = 0; back < 7; ++back) {
    const int weekday = (last.weekday + 7 - back) % 7;
    const double chances = std::ceil((days - back) / 7);
    const double files = delivered.at(static_cast<std::size_t>(weekday));
    if (chances >= 2 && 4 * files <= chances) idle.insert(weekday);
    regular += 2 * files > chances ? 1 : 0;
  }
  return regular >= 2 ? idle : std::set<int>{};
}

}  // namespace

std::size_t StateRecord::count() const {
  return static_cast<std::size_t>(std::ranges::count(nights_, true, &Night::was_so));
}

std::size_t StateRecord::longest() const {
  std::size_t run = 0;
  std::size_t most = 0;
  for (const Night& night : nights_) most = std::max(most, run = night.was_so ? run + 1 : 0);
  return most;
}

bool StateRecord::is_such_a_day(int weekday) const {
  int lead = 0;
  std::optional<bool> last;
  for (const Night& night : nights_) {
    if (night.weekday != weekday) continue;
    lead += night.was_so ? 1 : -1;
    last = night.was_so;
  }
  return last && (*last || lead >= 0);
}

bool StateRecord::is_always_so_on(int weekday) const {
  const auto days = std::ranges::count(nights_, weekday, &Night::weekday);
  return days >= 2 &&
         std::ranges::all_of(nights_, [&](const Night& one) { return one.weekday != weekday || one.was_so; });
}

std::set<int> StateRecord::weekdays() const {
  std::set<int> found;
  for (int weekday = 0; weekday < 7; ++weekday) {
    if (is_such_a_day(weekday)) found.insert(weekday);
  }
  return found;
}

Precedent StateRecord::precedent(const When& tonight, bool comes_by_chance) const {
  std::set<int> seen_on;
  std::size_t run = 0;  // At the end, that which leads up to tonight.
  std::size_t longest_ended = 0;
  std::size_t others = 0;
  for (const Night& night : nights_) {
    if (night.was_so) seen_on.insert(night.weekday);
    if (!night.was_so) longest_ended = std::max(longest_ended, run);
    run = night.was_so ? run + 1 : 0;
    others += night.was_so ? 0 : 1;
  }
  // Periods of a week or more all have one weekday.
  const bool is_any_day = seen_on.size() >= k_weekdays_of_any_day || (count() > 0 && 2 * count() >= size()) ||
                          (tonight.day_of_month == 0 && count() >= k_weekdays_of_any_day);
  if (!comes_by_chance && !is_any_day && !is_such_a_day(tonight.weekday)) return Precedent::none;
  if (others < k_least_other_nights || run < longest_ended) return Precedent::usual;
  // By Laplace's rule of succession, so that few nights prove little.
  const std::size_t alike = count() - run + (comes_by_chance ? others / 4 : 0);
  double chance = 1;
  for (std::size_t night = 0; night <= run; ++night)
    chance *= static_cast<double>(alike + night + 1) / static_cast<double>(alike + others + night + 2);
  return chance < k_chance_of_outlasting ? Precedent::outlasted : Precedent::usual;
}

const char* table_kind_name(TableKind kind) {
  constexpr std::array k_names{"periodic", "snapshot", "growing", "still"};
  return k_names.at(static_cast<std::size_t>(kind));
}

TableHabits TableHabits::learn(const Lessons& lessons) {
  TableHabits habits{.weekdays_without_file = find_weekdays_without_file(lessons.nights())};
  const std::vector<const DatedNight*> past = lessons.about({});
  TableSteps steps;
  const TableProfile* before = nullptr;
  for (std::size_t i = 0; i < past.size(); ++i) {
    const TableProfile& table = past[i]->night->profile.table;
    habits.emptiness.add(past[i]->when, table.rows == 0);
    if (table.rows == 0) continue;
    if (before != nullptr) habits.stillness.add(past[i]->when, is_same_data(*before, table));
    if (before != nullptr && i + k_nights_that_tell_the_kind >= past.size()) {
      steps.added.push_back(table.rows - before->rows);
      steps.weekdays.push_back(past[i]->when.weekday);
      steps.unchanged += is_same_data(*before, table) ? 1 : 0;
      if (const std::optional<Share> changed = changed_rows(*before, table))
        steps.changed.push_back(changed->count / changed->of);
    }
    before = &table;
  }
  if (steps.added.empty()) return habits;
  habits.keeps_its_rows = !steps.changed.empty() && quantile_of(steps.changed, 0.75) <= k_most_rows_changed;
  habits.changes_by_chance = steps.are_slight_and_uneven(habits.stillness);
  if (2 * steps.unchanged >= static_cast<double>(steps.added.size())) {
    habits.kind = TableKind::still;
  } else if (steps.grows()) {
    habits.kind = TableKind::growing;
  } else if (habits.keeps_its_rows || past.back()->night->profile.keys) {
    habits.kind = TableKind::snapshot;
  }
  return habits;
}

}  // namespace tidemark
