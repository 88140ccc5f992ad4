// The signals about which columns a table has.
#include <algorithm>

#include "logic/watch/signals.hpp"

namespace tidemark {
namespace {

/// A column that the table has lacked so often since it came is one that comes and goes.
constexpr std::ptrdiff_t k_absences_of_a_habit = 2;

/// Finds each night's columns by their names, without regard to case.
class ColumnIndex {
 public:
  ColumnIndex(const WatchContext& context, const Tags& segment)
      : first_{context.lessons.nights().data()},
        is_added_to_{segment.empty() && context.habits.kind == TableKind::growing && context.habits.keeps_its_rows} {
    for (const DatedNight& dated : context.lessons.nights()) {
      const TableProfile* table = table_of(dated.night->profile, segment);
      tables_.push_back(table);
      if (table == nullptr) continue;
      for (const ColumnProfile& column : table->columns) {
        std::vector<const ColumnProfile*>& nights = columns_[lower(column.name)];
        nights.resize(context.lessons.nights().size());
        nights[tables_.size() - 1] = &column;
      }
    }
  }

  using Columns = std::vector<const ColumnProfile*>;
  [[nodiscard]] const std::map<std::string, Columns>& all() const { return columns_; }

  /// Those with rows. Its column is null where the night lacks it.
  [[nodiscard]] std::vector<ColumnNight> of(const std::string& name,
                                            const std::vector<const DatedNight*>& nights) const {
    const Columns* columns = find(name);
    std::vector<ColumnNight> list;
    list.reserve(nights.size());
    for (const DatedNight* dated : nights) {
      const auto place = static_cast<std::size_t>(dated - first_);
      if (tables_[place] == nullptr || tables_[place]->rows == 0) continue;
      list.push_back(with_night_before({&dated->when, tables_[place], columns != nullptr ? (*columns)[place] : nullptr},
                                       columns, place));
    }
    return list;
  }

  [[nodiscard]] ColumnNight newest(const ColumnNight& tonight, const std::string& name) const {
    return with_night_before(tonight, find(name), tables_.size());
  }

 private:
  [[nodiscard]] const Columns* find(const std::string& name) const {
    const auto found = columns_.find(name);
    return found != columns_.end() ? &found->second : nullptr;
  }

  [[nodiscard]] ColumnNight with_night_before(ColumnNight night, const Columns* columns, std::size_t place) const {
    if (!is_added_to_ || place == 0 || columns == nullptr) return night;
    night.table_before = tables_[place - 1];
    night.column_before = (*columns)[place - 1];
    return night;
  }

  const DatedNight* first_;
  bool is_added_to_;
  std::vector<const TableProfile*> tables_;
  std::map<std::string, Columns> columns_;
};

bool lacks_column(const ColumnNight& night) { return night.column == nullptr; }

Signal presence_signal(const std::string& name, bool is_there) {
  return {"column_exists",
          {.column = lower(name)},
          {.reason = Reason::schema_changed, .value = is_there ? 1.0 : 0.0, .columns = {name}}};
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

/// Returns one of their signals, if any is missing.
std::optional<Signal> judge_missing_columns(const WatchContext& context, const ColumnIndex& index) {
  std::optional<Signal> lost;
  std::set<std::string> present;
  for (const ColumnProfile& column : context.profile.table.columns) present.insert(lower(column.name));
  for (const auto& [name, nights] : index.all()) {
    if (present.contains(name) || !context.watches(name)) continue;
    std::vector<ColumnNight> past = index.of(name, context.lessons.about({.column = name}));
    past.erase(past.begin(), std::ranges::find_if_not(past, lacks_column));
    if (past.empty() || lacks_column(past.back()) || is_by_chance(context.profile, past.back())) continue;
    const std::span recent = std::span{past}.last(std::min(past.size(), 2 * k_nights_to_learn));
    if (std::ranges::count_if(recent, lacks_column) >= k_absences_of_a_habit &&
        !context.lessons.was_ever_accepted({.column = name}))
      continue;
    Signal signal = presence_signal(past.back().column->name, false);
    signal.finding.history_points = past.size();
    context.sheet.add_decided(signal, Status::fail, past.back().column->name + " is missing from the columns");
    lost = std::move(signal);
  }
  return lost;
}

/// One that came when another went is likely that one renamed. It shares that one's fate, and so goes with its repair.
void report_new_column(const WatchContext& context, const std::string& name, const std::optional<Signal>& lost) {
  Signal signal = presence_signal(name, true);
  const WatchedNight& previous = *context.lessons.previous();
  if (!lost || (previous.faults.contains(lost->topic) && !previous.faults.contains(signal.topic)))
    return context.sheet.add_news(signal, context.tonight.time, name + " is a new column");
  signal.finding.history_points = lost->finding.history_points;
  context.sheet.add_decided(signal, Status::fail, name + " is a new column");
}

}  // namespace

void judge_missing_columns(const WatchContext& context) { judge_missing_columns(context, {context, {}}); }

void judge_columns(const WatchContext& context, const Tags& segment) {
  const TableProfile* table = table_of(context.profile, segment);
  if (table == nullptr || table->rows == 0) return;
  const ColumnIndex index{context, segment};
  const std::optional<Signal> lost = segment.empty() ? judge_missing_columns(context, index) : std::nullopt;
  for (const ColumnProfile& column : table->columns) {
    const Topic topic{.segment = segment, .column = lower(column.name)};
    const ColumnNight tonight = index.newest({&context.tonight, table, &column}, topic.column);
    std::vector<ColumnNight> past = index.of(topic.column, context.lessons.about(topic));
    const bool is_new = !past.empty() && std::ranges::all_of(past, lacks_column);
    if (is_new && segment.empty() && !is_by_chance(context.profile, tonight) &&
        !was_unwatched(context.lessons, topic.column))
      report_new_column(context, column.name, lost);
    std::erase_if(past, lacks_column);
    if (segment.empty() && past.size() < k_nights_to_learn) context.sheet.note_learning(column.name);
    judge_column(context, topic, tonight, past);
  }
}

}  // namespace tidemark
