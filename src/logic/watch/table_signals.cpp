// The signals about a table's rows, and about which columns it has.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "logic/model/tags.hpp"
#include "logic/watch/precedent.hpp"
#include "logic/watch/signals.hpp"

namespace tidemark {
namespace {

/// On the scale of logarithms: a table of always the same size fails when it is about an eighth off.
constexpr double k_least_size_noise = 0.03;
/// In the week after a baseline, it fails when it is about halved or doubled.
constexpr double k_least_borrowed_noise = 0.15;
/// With this many rows, that each is there an even number of times is a chance in a million.
constexpr double k_rows_to_see_doubling = 20;

const TableProfile* table_of(const Profile& profile, const Tags& segment) {
  if (segment.empty()) return &profile.table;
  const auto found = profile.segments.find(segment);
  return found == profile.segments.end() ? nullptr : &found->second;
}

bool is_same_data(const TableProfile& a, const TableProfile& b) {
  return a.rows > 0 && a.rows == b.rows && a.fingerprint == b.fingerprint;
}

bool is_doubled(const TableProfile& table) { return table.all_twice && table.distinct >= k_rows_to_see_doubling; }

class RowJudge {
 public:
  RowJudge(const WatchContext& context, const Tags& segment)
      : context_{context}, topic_{segment}, tonight_{or_empty(context.profile)}, past_{context.lessons.about(topic_)} {
    // A segment's history begins with its first rows.
    const auto first = std::ranges::find_if(
        past_, [&](const DatedNight* dated) { return table_of(dated->night->profile, segment) != nullptr; });
    past_.erase(past_.begin(), first);
  }

  void judge_size() const {
    Trace trace{.tonight = {&context_.tonight, tonight_.rows},
                .words = [](double rows) { return short_number(rows, 9); },
                .names_weekday = true};
    for (const DatedNight* dated : past_) trace.past.push_back({&dated->when, or_empty(dated->night->profile).rows});
    if (topic_.segment.empty()) {
      if (tonight_.rows == 0) return judge_emptiness(trace.past);
      std::erase_if(trace.past, [](const Reading& one) { return one.value == 0; });
    }
    if (trace.past.empty()) return;
    const bool is_relearning = trace.past.size() < k_nights_to_learn;
    if (is_relearning) borrow_rhythm(trace.past);
    // Few rows vary by their square root, unless they have never varied.
    const auto [least, most] = std::ranges::minmax(trace.past, {}, &Reading::value);
    const double by_chance =
        least.value == most.value ? 0 : 0.5 / std::sqrt(std::clamp(tonight_.rows, least.value, most.value) + 1);
    const LevelScale scale{[](double rows) { return std::log1p(rows); },
                           std::max(is_relearning ? k_least_borrowed_noise : k_least_size_noise, by_chance), Side::both,
                           true};
    const Surprise surprise = level_surprise(trace.past, trace.tonight, scale);
    context_.sheet.add(
        signal("size"), trace, surprise, [&](const Signal& /*signal*/, const auto& /*value*/, const auto& usual) {
          return fmt::format("{}, usually {}{}", counted(static_cast<std::size_t>(tonight_.rows), "row"), usual,
                             surprise.is_weekly ? context_.zone.format(context_.tonight.time, " on a %A") : "");
        });
  }

  void judge_repeated_rows() const {
    const auto repeats = [](const When& when, const TableProfile& table) {
      return Reading{&when, 1 - table.distinct / table.sampled, table.sampled};
    };
    if (tonight_.sampled == 0) return;
    Trace trace{.tonight = repeats(context_.tonight, tonight_), .words = percent};
    std::vector<bool> was_doubled;
    for (const DatedNight* dated : past_) {
      const TableProfile& table = or_empty(dated->night->profile);
      if (table.sampled > 0) trace.past.push_back(repeats(dated->when, table));
      was_doubled.push_back(is_doubled(table));
    }
    Signal found = signal("repeated_rows");
    if (is_doubled(tonight_) && precedent_in(was_doubled) != Precedent::usual) {
      found.value = trace.tonight.value;
      found.may_be_accepted = false;
      return context_.sheet.add_decided(found, Status::fail, "every row is there twice, as if it was loaded twice");
    }
    context_.sheet.add(found, trace, share_surprise(trace.past, trace.tonight, Side::rise, Trait::defect),
                       [](const Signal& /*signal*/, const auto& value, const auto& usual) {
                         return fmt::format("{} of the rows repeat another, usually {}", value, usual);
                       });
  }

  /// True if it is last night's data again, whether or not that is usual.
  [[nodiscard]] bool judge_repeated_data() const {
    const WatchedNight* previous = context_.lessons.previous();
    const TableProfile* before = previous != nullptr ? table_of(previous->profile, topic_.segment) : nullptr;
    if (before == nullptr || !is_same_data(tonight_, *before)) return false;
    std::vector<bool> stood_still;
    for (std::size_t i = 1; i < past_.size(); ++i)
      stood_still.push_back(is_same_data(or_empty(past_[i - 1]->night->profile), or_empty(past_[i]->night->profile)));
    const Precedent precedent = precedent_in(stood_still);
    if (past_.empty() || precedent == Precedent::usual || (context_.may_stand_still && past_.size() == 1)) return true;
    // On the second night, a table without dates may simply be one that seldom changes. So may a small segment.
    const bool has_dates =
        std::ranges::any_of(tonight_.columns, [](const ColumnProfile& column) { return column.times.has_value(); });
    const bool is_sure = topic_.segment.empty()
                             ? past_.size() > 1 || has_dates
                             : past_.size() >= k_nights_to_learn && tonight_.distinct >= k_rows_to_see_doubling;
    Signal found = signal("repeated_data");
    found.value = 1;
    if (is_sure || topic_.segment.empty())
      context_.sheet.add_decided(
          found, is_sure ? Status::fail : Status::warn,
          "the rows are those of " + context_.zone.brief(previous->time) + " again" +
              (precedent == Precedent::outlasted ? ", and have never stood still for so long" : ""));
    return true;
  }

 private:
  [[nodiscard]] const TableProfile& or_empty(const Profile& profile) const {
    static const TableProfile k_no_table;
    const TableProfile* table = table_of(profile, topic_.segment);
    return table != nullptr ? *table : k_no_table;
  }

  [[nodiscard]] Signal signal(const char* name) const {
    return {.name = name, .topic = topic_, .family = topic_.segment.empty() ? Family::table : Family::parts};
  }

  /// Puts the sizes from before a baseline in front, scaled to those since, so that the week after it is guarded too.
  void borrow_rhythm(std::vector<Reading>& since) const {
    std::vector<Reading> before;
    for (const DatedNight* dated : context_.lessons.superseded(topic_)) {
      if (const double rows = or_empty(dated->night->profile).rows; rows > 0) before.push_back({&dated->when, rows});
    }
    const auto is_alike = [&](const Reading& one) { return one.when->weekday == since.back().when->weekday; };
    const auto alike = std::find_if(before.rbegin(), before.rend(), is_alike);
    if (alike == before.rend()) return;
    const double factor = since.back().value / alike->value;
    for (Reading& one : before) one.value = std::round(one.value * factor);
    since.insert(since.begin(), before.begin(), before.end());
  }

  /// A feed may have nothing on some weekday, or now and then on any.
  void judge_emptiness(Readings past) const {
    std::set<int> empty_weekdays;
    std::vector<bool> was_empty;
    for (const Reading& one : past) {
      if (one.value == 0) empty_weekdays.insert(one.when->weekday);
      was_empty.push_back(one.value == 0);
    }
    const bool is_such_a_day = empty_weekdays.contains(context_.tonight.weekday) || empty_weekdays.size() > 2;
    if (is_such_a_day && precedent_in(was_empty) == Precedent::usual) return;
    Signal found = signal("size");
    found.value = 0;
    found.reason = Reason::below;
    context_.sheet.add_decided(found, Status::fail, "there are no rows");
  }

  const WatchContext& context_;
  Topic topic_;
  const TableProfile& tonight_;
  std::vector<const DatedNight*> past_;
};

/// Finds each night's columns by their names, without regard to case.
class ColumnIndex {
 public:
  ColumnIndex(const Lessons& lessons, const Tags& segment) : first_{lessons.nights().data()} {
    for (const DatedNight& dated : lessons.nights()) {
      const TableProfile* table = table_of(dated.night->profile, segment);
      tables_.push_back(table);
      if (table == nullptr) continue;
      for (const ColumnProfile& column : table->columns) {
        std::vector<const ColumnProfile*>& nights = columns_[lower(column.name)];
        nights.resize(lessons.nights().size());
        nights[tables_.size() - 1] = &column;
      }
    }
  }

  [[nodiscard]] const std::map<std::string, std::vector<const ColumnProfile*>>& all() const { return columns_; }

  /// Its column is null where the night lacks it, and its table where it lacks the segment.
  [[nodiscard]] std::vector<ColumnNight> of(const std::string& name,
                                            const std::vector<const DatedNight*>& nights) const {
    const auto found = columns_.find(name);
    std::vector<ColumnNight> list;
    list.reserve(nights.size());
    for (const DatedNight* dated : nights) {
      const auto place = static_cast<std::size_t>(dated - first_);
      if (tables_[place] != nullptr && tables_[place]->rows > 0)
        list.push_back({&dated->when, tables_[place], found != columns_.end() ? found->second[place] : nullptr});
    }
    return list;
  }

 private:
  const DatedNight* first_;
  std::vector<const TableProfile*> tables_;
  std::map<std::string, std::vector<const ColumnProfile*>> columns_;
};

bool lacks_column(const ColumnNight& night) { return night.column == nullptr; }

void report_presence(const WatchContext& context, const std::string& name, bool is_there) {
  context.sheet.add_decided({.name = "column_exists",
                             .topic = {.column = lower(name)},
                             .columns = {name},
                             .reason = Reason::schema_changed,
                             .value = is_there ? 1.0 : 0.0},
                            Status::fail, name + (is_there ? " is a new column" : " is missing from the columns"));
}

/// In JSON, a key that few rows have comes and goes by chance.
bool is_by_chance(const Profile& profile, const ColumnNight& night) {
  return profile.columns_are_implied && 2 * night.column->filled < night.table->rows;
}

bool was_unwatched(const Lessons& lessons, const std::string& name) {
  const auto is_it = [&](const std::string& other) { return lower(other) == name; };
  return std::ranges::any_of(lessons.nights(), [&](const DatedNight& dated) {
    return std::ranges::any_of(dated.night->profile.unwatched, is_it);
  });
}

void judge_missing_columns(const WatchContext& context, const ColumnIndex& index) {
  std::set<std::string> present;
  for (const ColumnProfile& column : context.profile.table.columns) present.insert(lower(column.name));
  for (const auto& [name, nights] : index.all()) {
    if (present.contains(name) || !context.watches(name)) continue;
    std::vector<ColumnNight> past = index.of(name, context.lessons.about({.column = name}));
    past.erase(past.begin(), std::ranges::find_if_not(past, lacks_column));
    if (past.empty() || std::ranges::any_of(past, lacks_column) || is_by_chance(context.profile, past.back())) continue;
    report_presence(context, past.back().column->name, false);
  }
}

void judge_columns(const WatchContext& context, const Tags& segment, const TableProfile& table) {
  const ColumnIndex index{context.lessons, segment};
  if (segment.empty()) judge_missing_columns(context, index);
  for (const ColumnProfile& column : table.columns) {
    const Topic topic{.segment = segment, .column = lower(column.name)};
    const ColumnNight tonight{&context.tonight, &table, &column};
    std::vector<ColumnNight> past = index.of(topic.column, context.lessons.about(topic));
    const bool is_new = !past.empty() && std::ranges::all_of(past, lacks_column);
    if (is_new && segment.empty() && !is_by_chance(context.profile, tonight) &&
        !was_unwatched(context.lessons, topic.column))
      report_presence(context, column.name, true);
    std::erase_if(past, lacks_column);
    judge_column(context, topic, tonight, past);
  }
}

}  // namespace

void judge_table(const WatchContext& context, const Tags& segment) {
  const RowJudge rows{context, segment};
  rows.judge_size();
  const TableProfile* table = table_of(context.profile, segment);
  if (table == nullptr || table->rows == 0) return;
  rows.judge_repeated_rows();
  const bool is_repeat = rows.judge_repeated_data();
  // Old data has old dates and unchanged columns, which would only say the same again. But it may have lost a column.
  if (is_repeat && context.lessons.previous()->faults.empty()) {
    if (segment.empty()) judge_missing_columns(context, {context.lessons, segment});
    return;
  }
  judge_columns(context, segment, *table);
}

}  // namespace tidemark
