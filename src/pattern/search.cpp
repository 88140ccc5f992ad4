#include "pattern/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/bounds.hpp"
#include "core/mistakes.hpp"
#include "core/tags.hpp"
#include "engine/binder.hpp"
#include "engine/sql.hpp"
#include "engine/written_number.hpp"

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

/// Numbers sort much faster than their labels.
std::string sortable(const Column& column) {
  if (column.stored_type == "BIGINT" || column.stored_type == "INTEGER")
    return "CAST(" + column.value() + " AS BIGINT)";
  if (column.stored_type.empty() && column.kind() == Kind::number && !column.guess.huge && !column.guess.non_finite)
    return column.value();
  return "coalesce(" + column.label() + ", '')";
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
    for (std::size_t i = 0; i < pattern_.key.size(); ++i)
      selected.push_back(fmt::format("{} AS key{}", sortable(binder.key(pattern_.key[i])), i));
    for (const Condition& condition : conditions_of(pattern_)) {
      const std::string test = "CASE WHEN " + binder.condition(condition.sql);
      if (condition.bit == 0) selected.push_back(test + " THEN true ELSE false END AS is_event");
      if (condition.bit != 0) bits.push_back(fmt::format("{} THEN CAST({} AS BIGINT) ELSE 0 END", test, condition.bit));
    }
    selected.push_back(join(bits, " + ") + " AS bits");
    selected.push_back("(" + join(data_.faults(usage), ") OR (") + ") AS is_faulty");
    for (const Column& column : data_.columns()) {
      if (options_.keep_rows) selected.push_back(column.cell());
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

void Search::run(const std::function<void(const Names&, const Found&)>& on_found,
                 const std::function<void(const Names&, TimeRange)>& on_key) {
  const Timestamp horizon = std::min(options_.until, std::max(options_.complete_through, newest_));
  Names key(pattern_.key.size());
  std::vector<Value> current(key.size());  // Its texts are those in `key`.
  TimeRange seen;
  Automaton automaton{pattern_, options_.unfinished, [&](const Found& found) { on_found(key, found); }};
  const auto end_key = [&] {
    if (events_ == 0) return;
    automaton.finish(horizon);
    if (on_key) on_key(key, seen);
  };
  const auto take = [&](const RowView& row) {
    bool same = events_ > 0;
    for (std::size_t i = 0; same && i < key.size(); ++i) same = row.value(i) == current[i];
    if (!same) end_key();
    for (std::size_t i = 0; !same && i < key.size(); ++i) {
      key[i] = text_of(row.value(i));
      current[i] = row.text(i) ? Value{std::string_view{key[i]}} : row.value(i);
    }
    const auto integer = [&](std::size_t column) { return std::get<std::int64_t>(row.value(key.size() + column)); };
    seen.to = from_millis(integer(0));
    if (!same) seen.from = seen.to;
    automaton.feed({seen.to, static_cast<std::uint64_t>(integer(2)), integer(1)});
    ++events_;
  };

  std::string order;
  for (std::size_t i = 0; i < key.size(); ++i) order += fmt::format("key{}, ", i);
  try {
    data_.engine().stream(
        fmt::format("SELECT {0}at_time, rowid, bits FROM {1} ORDER BY {0}at_time, rowid", order, chosen()), take);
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
  TableWriter ids{data_.engine(), {Storage::integer}};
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
