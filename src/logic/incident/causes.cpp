#include "logic/incident/causes.hpp"
#include "logic/model/blame.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

namespace tidemark {
namespace {

/// So many segments that fail on one night are taken to have one cause. Fewer may each have their own.
constexpr std::size_t k_segments_of_one_cause = 4;
/// The rows of a rarer value could not move the other columns much.
constexpr double k_least_lost_share = 0.1;
/// A lost value accounts for a short table if it had this much of the rows that are gone.
constexpr double k_least_accounted = 0.6;
/// Columns that go together, such as a country and its code, lose about the same share.
constexpr double k_same_share = 0.9;

constexpr std::size_t k_most_lost_columns = 2;
constexpr double k_same_rows = 0.01;

using Subjects = std::set<std::string>;

Subjects subjects_of(const Failure& failure) {
  Subjects subjects;
  for (const std::string& column : failure.columns) subjects.insert(lower(column));
  if (subjects.empty()) subjects.insert(failure.id.metric);
  return subjects;
}

bool overlap(const Subjects& a, const Subjects& b) {
  return std::ranges::any_of(a, [&](const std::string& subject) { return b.contains(subject); });
}

/// A watch's warning is weak evidence, while a check's is only a matter of its level.
bool is_firm(const Failure& failure) {
  return !failure.is_error() && (!failure.is_signal() || failure.status == Status::fail);
}

bool is_of_whole(const Failure& failure) { return failure.segment.empty(); }

/// Whether other rows than the usual ones could be all that is behind it.
bool may_follow_from_rows(const Failure& failure) {
  if (failure.is_error()) return false;
  return failure.reason == Reason::no_value ||
         (failure.aspect != Aspect::defect && failure.aspect != Aspect::structure);
}

double middle_of_usual(const Failure& failure) {
  return std::isfinite(failure.upper) ? (failure.lower + failure.upper) / 2 : failure.lower;
}

/// Whether the cells of a column were overwritten or dropped, which makes rows alike and values vanish.
bool is_overwritten(const Failure& failure) {
  return is_firm(failure) && is_of_whole(failure) &&
         (failure.aspect == Aspect::defect || failure.aspect == Aspect::structure ||
          failure.aspect == Aspect::new_value);
}

bool is_emptied(const Failure& failure) {
  return failure.nature == Nature::defect && is_firm(failure) && is_of_whole(failure) && failure.columns.size() == 1 &&
         failure.reason == Reason::below && failure.upper == 1;
}

template <class Test>
const Failure* first_that(const Failures& failures, const Test& test) {
  const auto found = std::ranges::find_if(failures, test);
  return found != failures.end() ? &*found : nullptr;
}

const Failure* wrong_rows(const Failures& failures) {
  return first_that(failures,
                    [](const Failure& one) { return one.aspect == Aspect::rows && is_firm(one) && is_of_whole(one); });
}

/// The values whose rows are missing, the commonest first. None unless they account for all that the table lacks.
std::vector<const Failure*> lost_values(const Failures& failures) {
  std::vector<const Failure*> lost;
  for (const Failure& failure : failures) {
    if (failure.aspect != Aspect::lost_value || !is_firm(failure) || middle_of_usual(failure) < k_least_lost_share)
      continue;
    const auto replaces_it = [&](const Failure& other) {
      return is_overwritten(other) && other.columns == failure.columns;
    };
    if (std::ranges::none_of(failures, replaces_it)) lost.push_back(&failure);
  }
  std::ranges::stable_sort(lost, std::greater{}, [](const Failure* one) { return middle_of_usual(*one); });
  const Failure* rows = wrong_rows(failures);
  if (lost.empty() || rows == nullptr) return lost;
  const bool accounts = rows->reason == Reason::below &&
                        middle_of_usual(*lost[0]) >= k_least_accounted * (1 - rows->value / middle_of_usual(*rows));
  return accounts ? lost : std::vector<const Failure*>{};
}

/// The failure that shows the table to have other rows than it should. Null if none does.
const Failure* root_in_rows(const Failures& failures) {
  if (const std::vector<const Failure*> lost = lost_values(failures); !lost.empty()) return lost[0];
  if (const Failure* rows = wrong_rows(failures)) return rows;
  if (std::ranges::any_of(failures, [](const Failure& one) { return one.is_signal() && is_overwritten(one); }))
    return nullptr;
  return first_that(failures, [](const Failure& one) {
    return one.aspect == Aspect::repeated_rows && is_firm(one) && is_of_whole(one);
  });
}

std::set<Tags> segments_of(const Failures& failures) {
  std::set<Tags> segments;
  for (const Failure& failure : failures) {
    if (!is_of_whole(failure)) segments.insert(failure.segment);
  }
  return segments;
}

/// Takes groups out of a night's failures, those with the widest cause first.
class Grouper {
 public:
  explicit Grouper(Failures failures) : left_{std::move(failures)} {}

  std::vector<Failures> groups() && {
    add(take([](const Failure& one) { return one.reason == Reason::unreadable; }));
    if (root_in_rows(left_) != nullptr) add(take(may_follow_from_rows));
    group_rows_of_segments();
    group_columns();
    return std::move(groups_);
  }

 private:
  struct ColumnGroup {
    Subjects subjects;
    Failures failures;
  };

  template <class Test>
  Failures take(const Test& test) {
    const auto rest = std::stable_partition(left_.begin(), left_.end(), test);
    Failures taken{std::make_move_iterator(left_.begin()), std::make_move_iterator(rest)};
    left_.erase(left_.begin(), rest);
    return taken;
  }

  void add(Failures group) {
    if (!group.empty()) groups_.push_back(std::move(group));
  }

  void add_by_segment(Failures group) {
    const auto ties_them = [](const Failure& one) { return is_of_whole(one) || one.is_of_key; };
    if (std::ranges::any_of(group, ties_them) || segments_of(group).size() >= k_segments_of_one_cause)
      return add(std::move(group));
    std::map<Tags, Failures> parts;
    for (Failure& failure : group) parts[failure.segment].push_back(std::move(failure));
    for (auto& [segment, part] : parts) add(std::move(part));
  }

  void group_rows_of_segments() {
    std::set<Tags> wrong;
    for (const Failure& failure : left_) {
      if (failure.is_about_rows() && is_firm(failure) && !is_of_whole(failure)) wrong.insert(failure.segment);
    }
    add_by_segment(take([&](const Failure& one) { return may_follow_from_rows(one) && wrong.contains(one.segment); }));
  }

  void group_columns() {
    // A column that was renamed is one that went and one that came.
    place(take([](const Failure& one) { return one.aspect == Aspect::structure && !one.is_error(); }));
    // One job that rewrites old rows changes many columns, and breaks what they have to do with other tables.
    const auto is_restated = [](const Failure& one) { return is_of_past(one.aspect) && is_firm(one); };
    if (std::ranges::any_of(left_, is_restated))
      place(take([&](const Failure& one) {
        return is_restated(one) || is_between_tables(one.aspect) ||
               (one.is_signal() && one.aspect == Aspect::keys && !one.is_of_key);
      }));
    group_emptied_together();
    group_by_broken_rows();
    Failures repeats = take([](const Failure& one) { return one.aspect == Aspect::repeated_rows && is_of_whole(one); });
    // What reads several columns, as a key does, goes with the one of them that fails alone.
    for (Failure& failure : take([](const Failure& one) { return one.columns.size() <= 1; }))
      place({std::move(failure)});
    for (Failure& failure : std::exchange(left_, {})) place({std::move(failure)});
    const auto made_alike = std::ranges::find_if(
        columns_, [](const ColumnGroup& group) { return std::ranges::any_of(group.failures, is_overwritten); });
    if (made_alike != columns_.end()) {
      std::ranges::move(repeats, std::back_inserter(made_alike->failures));
    } else {
      add(std::move(repeats));
    }
    for (ColumnGroup& group : columns_) add_by_segment(std::move(group.failures));
  }

  /// Columns that are left empty in the same share of the rows are so in the same rows, as after a failed join.
  void group_emptied_together() {
    for (const Failure& first : Failures{left_}) {
      const auto is_alike = [&](const Failure& one) {
        return is_emptied(one) && std::abs(one.value - first.value) <= k_same_rows;
      };
      if (is_emptied(first) && std::ranges::count_if(left_, is_alike) > 1) place(take(is_alike));
    }
  }

  /// Learnt rules that the same rows break. Where not all rows were seen, their number must do.
  void group_by_broken_rows() {
    for (const Failure& first : Failures{left_}) {
      const auto is_alike = [&](const Failure& one) {
        return one.is_signal() && one.broken_rows > 0 && one.broken_rows == first.broken_rows &&
               one.which_rows == first.which_rows;
      };
      if (std::ranges::count_if(left_, is_alike) > 1) place(take(is_alike));
    }
  }

  /// Puts them with the first group that has one of their columns.
  void place(Failures failures) {
    if (failures.empty()) return;
    Subjects subjects;
    for (const Failure& failure : failures) subjects.merge(subjects_of(failure));
    auto home =
        std::ranges::find_if(columns_, [&](const ColumnGroup& group) { return overlap(subjects, group.subjects); });
    if (home == columns_.end()) home = columns_.insert(home, ColumnGroup{std::move(subjects), {}});
    std::ranges::move(failures, std::back_inserter(home->failures));
  }

  Failures left_;
  std::vector<ColumnGroup> columns_;
  std::vector<Failures> groups_;
};

/// The higher, the nearer to the cause.
int directness(const Failure& failure) {
  if (failure.aspect == Aspect::structure && !failure.is_error()) return 3;
  if (failure.aspect == Aspect::past_rows) return 3;
  if (failure.is_about_rows() || is_between_tables(failure.aspect)) return 0;
  return failure.aspect == Aspect::keys || failure.columns.size() > 1 ? 1 : 2;
}

const Failure& most_direct(const Failures& failures) {
  return *std::ranges::max_element(failures, {}, [](const Failure& one) {
    return std::tuple{is_firm(one),     directness(one),
                      is_of_whole(one), one.aspect == Aspect::defect,
                      one.status,       one.signal_score.value_or(k_infinity)};
  });
}

/// Whether a total has moved by more than its one failing segment, which is then only the first to show it.
bool is_only_a_part(const Failures& failures) {
  const auto move = [](const Failure& one) { return std::abs(one.value - (one.lower + one.upper) / 2); };
  return std::ranges::any_of(failures, [&](const Failure& total) {
    return is_of_whole(total) && std::isfinite(move(total)) && std::ranges::any_of(failures, [&](const Failure& part) {
             return !is_of_whole(part) && part.id.metric == total.id.metric && std::isfinite(move(part)) &&
                    !explains(move(part), move(total));
           });
  });
}

void add_columns(Extent& extent, const Failure& failure) {
  for (const std::string& column : failure.columns) {
    if (extent.subjects.insert(lower(column)).second) extent.columns.push_back(column);
  }
  if (failure.columns.empty()) extent.subjects.insert(failure.id.metric);
}

}  // namespace

std::vector<Failures> group_by_cause(Failures failures) { return Grouper{std::move(failures)}.groups(); }

Extent extent_of(const Failures& failures) {
  const Failure* lead = root_in_rows(failures);
  if (lead == nullptr)
    lead = first_that(failures, [](const Failure& one) { return one.aspect == Aspect::rows && is_firm(one); });
  const bool is_in_rows = lead != nullptr;
  if (!is_in_rows) lead = &most_direct(failures);
  Extent extent{.lead = static_cast<std::size_t>(lead - failures.data())};
  if (lead->aspect == Aspect::lost_value && is_in_rows) {
    for (const Failure* lost : lost_values(failures)) {
      if (extent.columns.size() < k_most_lost_columns &&
          middle_of_usual(*lost) >= k_same_share * middle_of_usual(*lead))
        add_columns(extent, *lost);
    }
  } else if (!lead->is_about_rows() && lead->reason != Reason::unreadable) {
    add_columns(extent, *lead);
    for (const Failure& failure : failures) {
      if (directness(failure) >= directness(*lead) && is_firm(failure) == is_firm(*lead)) add_columns(extent, failure);
    }
  }
  // A column that is wrong as a whole takes a key along by chance, and the rows take any column's segments along.
  std::set<Tags> segments;
  for (const Failure& failure : failures) {
    const bool is_echo = is_of_whole(*lead) && (failure.is_of_key || (is_in_rows && !failure.is_about_rows()));
    if (!is_of_whole(failure) && !is_echo) segments.insert(failure.segment);
  }
  if (segments.size() == 1 && !is_only_a_part(failures)) extent.segment = *segments.begin();
  return extent;
}

}  // namespace tidemark
