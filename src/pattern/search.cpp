#include "pattern/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/bounds.hpp"
#include "core/mistakes.hpp"
#include "core/tags.hpp"
#include "dataset/binder.hpp"
#include "engine/sql.hpp"
#include "source/written_number.hpp"

namespace tidemark {
namespace {

struct Condition {
  Location where;
  std::string sql;
  std::uint64_t bit;  ///< 0 for the pattern's filter.
};

std::vector<Condition> conditions_of(const Pattern& pattern) {
  std::vector<Condition> conditions{{pattern.where, pattern.filter.empty() ? "true" : pattern.filter, 0}};
  for (std::size_t i = 0; i < pattern.steps.size(); ++i) {
    const Step& step = pattern.steps[i];
    conditions.push_back({step.where, step.condition.empty() ? "true" : step.condition, condition_bit(i)});
    if (!step.until.empty()) conditions.push_back({step.where, step.until, until_bit(i)});
  }
  return conditions;
}

/// Places a failure at the condition that fails alone.
[[noreturn]] void blame(Dataset& data, const Pattern& pattern, const QueryError& failure) {
  for (const Condition& condition : conditions_of(pattern)) {
    Usage usage;
    Binder binder{data, usage};
    try {
      data.engine().run(fmt::format("SELECT count(*) FROM {} WHERE {}", data.rows(), binder.condition(condition.sql)));
    } catch (const QueryError& own) {
      const Error cause = explain_failure(own, data, binder.used());
      throw Error{condition.where, placed_message(cause), cause.hint};
    }
  }
  throw explain_failure(failure, data, {});
}

/// Kinds are guesses here, so a cell that does not fit its column's is shown as it was written.
Node shown(const Column& column, const Value& cell, const Value& typed) {
  if (is_null(cell)) return {};
  const std::string text = text_of(cell);
  const double number = number_of(typed).value_or(k_no_value);
  if (!std::isfinite(number)) return text;
  if (column.kind() == Kind::boolean) return number != 0;
  if (column.kind() == Kind::time) return iso_time(from_millis(number));
  const bool is_code = has_leading_zero(text) || (column.guess.whole && std::abs(number) >= 0x1p53);
  return is_code ? Node{text} : Node{number};
}

}  // namespace

Search::Search(Dataset& data, const Pattern& pattern, const SearchOptions& options)
    : data_{data}, pattern_{pattern}, options_{options} {
  while (!load()) table_.reset();
}

std::string Search::chosen() const {
  return fmt::format("{} WHERE is_event AND at_time <= {}", table_->name(), to_millis(options_.until));
}

/// False if a guess about the columns proved wrong, so that it must run again.
bool Search::load() {
  Usage usage;
  Binder binder{data_, usage};
  Names selected;
  Names bits;
  try {
    selected.push_back(fmt::format("CAST({} AS BIGINT) AS at_time", binder.millis(pattern_.time_column)));
    for (const std::string& name : pattern_.key) binder.key(name);

    for (const Condition& condition : conditions_of(pattern_)) {
      const std::string test = "CASE WHEN " + binder.condition(condition.sql);
      if (condition.bit == 0) selected.push_back(test + " THEN true ELSE false END AS is_event");
      if (condition.bit != 0) bits.push_back(fmt::format("{} THEN CAST({} AS BIGINT) ELSE 0 END", test, condition.bit));
    }
    selected.push_back(join(bits, " + ") + " AS bits");
    selected.push_back("(" + join(data_.faults(usage), ") OR (") + ") AS is_faulty");
    for (const Column& column : data_.columns()) {
      if (options_.keep_rows ||
          std::ranges::count(pattern_.key, &column, [&](const auto& name) { return data_.find(name); }) > 0)
        selected.push_back(column.cell());
    }
    table_ = std::make_unique<ScratchTable>(data_.engine(),
                                            fmt::format("SELECT {} FROM {}", join(selected, ", "), data_.rows()));
  } catch (const QueryError& failure) {
    if (data_.recover(failure) || data_.confirm(usage)) return false;
    blame(data_, pattern_, failure);
  }
  const Row found = data_.engine().query(
      "SELECT count(*) FILTER (is_faulty), min(rowid) FILTER (is_event AND at_time IS NULL), max(at_time) FROM " +
      table_->name())[0];
  if (found[0].number() > 0 && data_.confirm(usage)) return false;
  if (!found[1].is_null()) {
    throw Error{{data_.name()},
                fmt::format("row {} has no time in column {}", short_number(found[1].number() + 1, 15),
                            excerpt(pattern_.time_column)),
                fmt::format("to leave such rows out, give the pattern where: {} IS NOT NULL", pattern_.time_column)};
  }
  if (!found[2].is_null()) newest_ = from_millis(found[2].number());
  return true;
}

/// Time, row and bits, key by key. Text sorts several times slower than numbers, so the keys are numbered, and each
/// one's labels come once, in a row of their own before its events.
std::string Search::sorted_events(std::optional<ScratchTable>& keys) const {
  if (pattern_.key.empty()) return "SELECT at_time, rowid, bits FROM " + chosen() + " ORDER BY 1, 2";
  Names cells;
  Names values;
  Names labels;
  Names equal;
  for (const std::string& name : pattern_.key) {
    const Column& column = data_.column(name);
    if (!is_one_of(column.cell(), cells)) cells.push_back(column.cell());
    if (values.size() < cells.size()) values.push_back(data_.typed(column) + " AS " + column.value());
    labels.push_back(fmt::format("coalesce({}, '') AS \"tidemark:label{}\"", column.label(), labels.size()));
    equal.push_back(fmt::format("e.{0} IS NOT DISTINCT FROM k.{0}", column.cell()));
  }
  Names names;
  for (std::size_t i = 0; i < labels.size(); ++i) names.push_back(fmt::format("\"tidemark:label{}\"", i));
  // Cells such as 7 and 7.0 have one label, and so one number.
  keys.emplace(
      data_.engine(),
      fmt::format(
          "SELECT {0}, {1}, CAST(dense_rank() OVER (ORDER BY {1}) AS INTEGER) AS number FROM (SELECT *, {2} FROM "
          "(SELECT *, {3} FROM (SELECT DISTINCT {0} FROM {4})))",
          join(cells, ", "), join(names, ", "), join(labels, ", "), join(values, ", "), chosen()));
  return fmt::format(
      "SELECT * EXCLUDE (number) FROM (SELECT number, at_time, place, bits FROM (SELECT rowid AS place, * FROM {0}) e "
      "JOIN {1} k ON {2} "
      "UNION ALL BY NAME SELECT number, {3} AS at_time, -1 AS place, {4} FROM {1}) ORDER BY number, at_time, place",
      chosen(), keys->name(), join(equal, " AND "), -(1LL << 62), join(names, ", "));
}

void Search::run(const std::function<void(const Names&, const Found&)>& on_found,
                 const std::function<void(const Names&, TimeRange)>& on_key) {
  const Timestamp horizon = std::min(options_.until, std::max(options_.complete_through, newest_));
  Names key(pattern_.key.size());
  std::optional<TimeRange> seen;
  Automaton automaton{pattern_, options_.unfinished, [&](const Found& found) { on_found(key, found); }};
  const auto end_key = [&] {
    if (seen) automaton.finish(horizon);
    if (seen && on_key) on_key(key, *seen);
    seen.reset();
  };
  const auto take = [&](const RowView& row) {
    const auto integer = [&](std::size_t column) { return std::get<std::int64_t>(row.value(column)); };
    if (integer(1) < 0) {
      end_key();
      for (std::size_t i = 0; i < key.size(); ++i) key[i] = text_of(row.value(3 + i));
      return;
    }
    const Timestamp time = from_millis(integer(0));
    seen = {seen ? seen->from : time, time};
    automaton.feed({time, static_cast<std::uint64_t>(integer(2)), integer(1)});
    ++events_;
  };

  try {
    std::optional<ScratchTable> keys;
    data_.engine().stream(sorted_events(keys), take);
    end_key();
  } catch (const Explosion& explosion) {
    Tags named;
    for (std::size_t i = 0; i < key.size(); ++i) named[pattern_.key[i]] = key[i];
    throw Error{explosion.where, explosion.what() + (key.empty() ? "" : ", for the key " + format_tags(named)),
                explosion.hint};
  }
}

std::unordered_map<std::int64_t, Node> Search::rows(std::vector<std::int64_t> wanted) {
  std::unordered_map<std::int64_t, Node> found;
  if (wanted.empty()) return found;
  std::ranges::sort(wanted);
  wanted.erase(std::unique(wanted.begin(), wanted.end()), wanted.end());
  TableWriter ids{data_.engine(), {CellStorage::integer}};
  for (const Value id : wanted) ids.add({&id, 1});

  Names cells{"rowid AS \"tidemark:row\""};
  Names selected{"\"tidemark:row\""};
  for (const Column& column : data_.columns()) {
    const bool is_number = column.kind() == Kind::number || column.kind() == Kind::boolean;
    cells.push_back(column.cell());
    selected.push_back("CAST(" + column.cell() + " AS VARCHAR)");
    selected.push_back(column.kind() == Kind::time ? data_.millis(column)
                       : column.stored_type == "FLOAT"
                           ? column.label()
                           : "CAST(" + (is_number ? column.value() : "NULL") + " AS DOUBLE)");
  }
  const std::string events = fmt::format("(SELECT {} FROM {} WHERE rowid IN (SELECT c0 FROM {}))", join(cells, ", "),
                                         table_->name(), ids.flush());
  data_.engine().stream(
      fmt::format("SELECT {} FROM {}", join(selected, ", "), data_.typed_rows(events)), [&](const RowView& row) {
        Node::Map values;
        values.reserve(data_.columns().size());
        for (const Column& column : data_.columns())
          values.emplace_back(column.name,
                              shown(column, row.value(1 + 2 * column.index), row.value(2 + 2 * column.index)));
        found.emplace(std::get<std::int64_t>(row.value(0)), std::move(values));
      });
  return found;
}

void check_conditions(const Pattern& pattern, Engine& engine) {
  Mistakes mistakes;
  for (const Condition& condition : conditions_of(pattern))
    mistakes.attempt([&] { check_sql(engine, "the condition", condition.sql, condition.where); });
  mistakes.raise();
}

}  // namespace tidemark
