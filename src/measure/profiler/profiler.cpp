#include "measure/profiler/profiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "data/dataset/binder.hpp"
#include "logic/watch/private_cells.hpp"
#include "measure/profiler/cell_reading.hpp"
#include "measure/profiler/rule_counter.hpp"
#include "measure/profiler/table_profiler.hpp"

namespace tidemark {
namespace {

constexpr double k_most_keys = 5'000;
/// Keys times columns of numbers. Four weeks of them are read each night.
constexpr double k_most_key_numbers = 100'000;

using ColumnList = std::vector<const Column*>;

ColumnList named_columns(const Dataset& data, const Names& names) {
  ColumnList columns;
  try {
    for (const std::string& name : names) columns.push_back(&data.column(name));
  } catch (const Error& missing) {
    throw WatchError{missing};
  }
  return columns;
}

ColumnList watched_columns(Dataset& data, const WatchRule& rule) {
  ColumnList columns;
  for (const Column& column : data.columns_and_fields()) {
    if (!column.is_object && rule.watches(column.name)) columns.push_back(&column);
  }
  for (const std::string& pattern : rule.columns) {
    if (std::ranges::none_of(data.columns_and_fields(),
                             [&](const Column& column) { return matches_column(pattern, column.name); }))
      throw WatchError{{{data.name()}, "no column matches the watch's " + excerpt(pattern), "mend its 'columns'"}};
  }
  if (columns.empty()) throw WatchError{{{data.name()}, "the watch excludes every column", "mend its 'exclude'"}};
  return columns;
}

/// A segment keeps only what its main signals need.
void make_brief(TableProfile& segment) {
  for (ColumnProfile& column : segment.columns) {
    column.values.resize(std::min<std::size_t>(column.values.size(), 1));
    if (column.text) column.text->shapes.clear();
  }
}

void add_segments(Dataset& data, const ColumnList& columns, const Names& by, const ProfileOptions& options,
                  Profiles& profiles) {
  for (auto& [label, found] : profile_groups(data, columns, named_columns(data, by), options)) {
    Tags tags;
    for (std::size_t i = 0; i < by.size(); ++i) tags[by[i]] = found.group.segment[i];
    make_brief(found.table);
    profiles.periods[found.group.period].segments[tags] = std::move(found.table);
  }
}

class KeyProfiler {
 public:
  KeyProfiler(Dataset& data, const ColumnList& columns, const Names& key, const ProfileOptions& options)
      : data_{data},
        names_{key},
        key_{named_columns(data, key)},
        options_{options},
        sql_{data, {}, {}, options.slicing, usage_} {
    for (const Column* column : columns) {
      // A key's number is a cell.
      if (options.keeps_cells_of(*column) && kind_for_watch(*column) == Kind::number &&
          std::ranges::count(key_, column) == 0)
        numbers_.push_back(column);
    }
  }

  /// `periods` has each one's profile, by its label.
  void add_to(const std::map<std::string, Profile*>& periods) {
    const Names listed = count_keys(periods);
    if (listed.empty()) return;
    std::vector<CellReading> readings;
    Names columns;
    for (const Column* column : numbers_) {
      readings.push_back(cell_reading(data_, *column, options_.around, true));
      columns.push_back(column->name);
    }
    data_.stream(sql_.key_rows(key_, numbers_, listed), [&](ValueRow row) {
      periods.at(text_of(row[0]))->keys->rows.push_back(read_key(row.subspan(1), readings));
    });
    for (const std::string& label : listed) {
      KeyProfile& keys = periods.at(label)->keys.value();
      keys.columns = columns;
      std::ranges::sort(keys.rows, {}, [](const KeyRow& row) { return std::tie(row.labels, row.id); });
      mark_private_keys(keys);
      if (!is_about_persons(periods.at(label)->table, keys)) continue;
      keys.columns.clear();
      for (KeyRow& row : keys.rows) row.numbers.clear();
    }
  }

 private:
  /// Returns the periods that are within the limit.
  Names count_keys(const std::map<std::string, Profile*>& periods) {
    Names listed;
    for (const Row& row : data_.query(sql_.key_counts(key_))) {
      const auto period = periods.find(row[0].text());
      if (period == periods.end()) continue;
      const double keys = row[1].number();
      period->second->keys = {names_, row[2].number(), keys <= k_most_keys};
      if (keys > k_most_keys) {
        say(fmt::format("there are more than {} keys, so the watch only looks for repeated ones",
                        short_number(k_most_keys)));
        continue;
      }
      listed.push_back(period->first);
      if (keys * static_cast<double>(numbers_.size()) > k_most_key_numbers) {
        numbers_.resize(static_cast<std::size_t>(k_most_key_numbers / keys));
        say(fmt::format("the watch keeps {} numbers by key, so it judges the columns after {} only as a whole",
                        short_number(k_most_key_numbers, 6), excerpt(numbers_.back()->name)));
      }
    }
    return listed;
  }

  [[nodiscard]] KeyRow read_key(ValueRow row, const std::vector<CellReading>& readings) const {
    KeyRow key{.rows = number_of(row[key_.size()]).value()};
    for (const Value& label : row.first(key_.size())) key.labels.push_back(text_of(label));
    key.id = key_id(key.labels);
    if (!std::ranges::all_of(key_, [&](const Column* column) { return options_.keeps_cells_of(*column); }))
      key.labels.clear();
    for (std::size_t i = 0; i < readings.size(); ++i)
      key.numbers.push_back(readings[i].number(text_of(row[key_.size() + 1 + i])).value_or(k_no_value));
    return key;
  }

  void say(const std::string& notice) { data_.notice(data_.name() + ": " + notice); }

  Dataset& data_;
  const Names& names_;
  ColumnList key_;
  ColumnList numbers_;
  const ProfileOptions& options_;
  Usage usage_;
  ProfileSql sql_;
};

Profiles profiles_of(Dataset& data, const WatchRule& rule, ProfileOptions options) {
  const ColumnList columns = watched_columns(data, rule);
  Profiles profiles{.of_no_rows = {.columns_are_implied = data.format() == Format::json}};
  for (const Column& column : data.columns_and_fields()) {
    if (column.is_object || rule.watches(column.name)) continue;
    profiles.of_no_rows.unwatched.push_back(column.name);
    options.unwatched.push_back(&column);
  }
  std::map<std::string, Profile*> by_label;
  for (auto& [label, found] : profile_groups(data, columns, {}, options)) {
    Profile& profile = profiles.periods[found.group.period] = profiles.of_no_rows;
    profile.table = std::move(found.table);
    by_label[label] = &profile;
  }
  if (!rule.by.empty()) add_segments(data, columns, rule.by, options, profiles);
  if (!rule.key.empty()) KeyProfiler{data, columns, rule.key, options}.add_to(by_label);
  return profiles;
}

}  // namespace

Profiles take_profiles(Dataset& data, const WatchRule& rule, const ProfileOptions& options) {
  try {
    return profiles_of(data, rule, options);
  } catch (const QueryError& failure) {
    throw WatchError{explain_failure(failure, data, {})};
  }
}

Names explain_profiles(Dataset& data, const WatchRule& rule, const ProfileOptions& options) {
  Usage usage;
  const ProfileSql sql{data, watched_columns(data, rule), {}, options.slicing, usage};
  const RuleCounter rules{data, options.rules ? options.rules() : RuleBook{}, sql, RuleCounter::Scan::of_many_nights};
  Names statements{sql.totals(rules.aggregates(), k_max_groups)};
  if (data.shows_rows()) {
    statements.push_back(sql.sample_rows({}));
  } else {
    statements.insert(statements.end(), {sql.sample_repeats({}), sql.sample_cells({})});
  }
  if (!rule.key.empty()) statements.push_back(sql.key_counts(named_columns(data, rule.key)));
  return statements;
}

}  // namespace tidemark
