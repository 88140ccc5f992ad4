#include "measure/pattern/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/mistakes.hpp"
#include "data/database/sql.hpp"
#include "data/dataset/binder.hpp"
#include "data/files/written_number.hpp"
#include "logic/model/bounds.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_steps_in_a_byte = 4;
constexpr std::size_t k_keys_at_once = 2'000'000;  // Their labels cannot spill.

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

std::string label_name(std::size_t part) { return fmt::format("\"tidemark:label{}\"", part); }

std::string label_names(const Pattern& pattern) {
  Names names;
  while (names.size() < pattern.key.size()) names.push_back(label_name(names.size()));
  return join(names, ", ");
}

/// The sort is quickest with narrow columns that are all in its key, so they are widened only after it.
std::string in_order(const std::string& events) {
  return fmt::format(
      "SELECT at_time, CAST(place AS BIGINT), CAST(bits AS BIGINT), CAST(number AS BIGINT) FROM ({} ORDER BY ALL)",
      events);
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
      throw error_about_cells(condition.where, placed_problem(cause), cause.hint);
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
  try {
    Names computed{fmt::format("CAST({} AS BIGINT) AS at_time", binder.millis(pattern_.time_column))};
    std::vector<const Column*> key;
    key.reserve(pattern_.key.size());
    for (const std::string& name : pattern_.key) key.push_back(&binder.key(name));

    Names bits;
    const char* bits_type = pattern_.steps.size() <= k_steps_in_a_byte ? "UTINYINT" : "BIGINT";
    for (const Condition& condition : conditions_of(pattern_)) {
      const std::string test = "CASE WHEN " + binder.condition(condition.sql);
      if (condition.bit == 0) computed.push_back(test + " THEN true ELSE false END AS is_event");
      if (condition.bit != 0)
        bits.push_back(
            fmt::format("{0} THEN CAST({1} AS {2}) ELSE CAST(0 AS {2}) END", test, condition.bit, bits_type));
    }
    computed.push_back(join(bits, " + ") + " AS bits");
    // A written time that breaks its guess gives no at_time, and that spares parsing each one twice.
    const Column& time = data_.column(pattern_.time_column);
    Usage audited = usage;
    if (time.kind() == Kind::time && !time.guess.whole) audited.erase(time.index);
    computed.push_back("(" + join(data_.faults(audited), ") OR (") + ") AS is_faulty");
    computed.push_back(time.cell() + " IS NOT NULL AS is_dated");
    Names kept{"at_time", "is_event", "bits", "is_faulty OR (is_dated AND at_time IS NULL) AS is_faulty"};
    for (const Column& column : data_.all_columns()) {
      const bool is_key = std::ranges::count(key, &column) > 0;
      if (!is_key && !(options_.keep_rows && column.standing == Standing::own)) continue;
      computed.push_back(column.cell());
      // An event that fits no step is in no result.
      kept.push_back(is_key ? column.cell() : fmt::format("CASE WHEN bits > 0 THEN {0} END AS {0}", column.cell()));
    }
    table_ = std::make_unique<ScratchTable>(
        data_.engine(),
        fmt::format("SELECT {} FROM (SELECT {} FROM {})", join(kept, ", "), join(computed, ", "), data_.rows()));
  } catch (const QueryError& failure) {
    if (data_.recover(failure) || data_.confirm(usage)) return false;
    blame(data_, pattern_, failure);
  }
  const Row found = data_.engine().query(
      "SELECT count(*) FILTER (is_faulty), min(rowid) FILTER (is_event AND at_time IS NULL), max(at_time), count(*) "
      "FROM " +
      table_->name())[0];
  if (found[0].number() > 0 && data_.confirm(usage)) return false;
  if (!found[1].is_null()) {
    throw Error{{data_.name()},
                fmt::format("row {} has no time in column {}", short_number(found[1].number() + 1, 15),
                            excerpt(pattern_.time_column)),
                fmt::format("to leave such rows out, give the pattern where: {} IS NOT NULL", pattern_.time_column)};
  }
  if (!found[2].is_null()) newest_ = from_millis(found[2].number());
  place_type_ = found[3].number() <= UINT32_MAX ? "UINTEGER" : "BIGINT";
  return true;
}

/// Each distinct key's cells, its labels and its `number`, which counts from 0. Text sorts several times slower.
std::string Search::numbered_keys() const {
  Names cells;
  Names values;
  Names labels;
  for (const std::string& name : pattern_.key) {
    const Column& column = data_.column(name);
    if (!is_one_of(column.cell(), cells)) cells.push_back(column.cell());
    if (values.size() < cells.size()) values.push_back(data_.typed(column) + " AS " + column.value());
    labels.push_back(fmt::format("coalesce({}, '') AS {}", column.label(), label_name(labels.size())));
  }
  // Cells such as 7 and 7.0 have one label, and so one number.
  return fmt::format(
      "SELECT {0}, {1}, CAST(dense_rank() OVER (ORDER BY {1}) - 1 AS INTEGER) AS number FROM (SELECT *, {2} FROM "
      "(SELECT *, {3} FROM (SELECT DISTINCT {0} FROM {4})))",
      join(cells, ", "), label_names(pattern_), join(labels, ", "), join(values, ", "), chosen());
}

void Search::each_event(const EventVisitor& visit) {
  const auto integer = [](const RowView& row, std::size_t column) { return std::get<std::int64_t>(row.value(column)); };
  const auto event_in = [&](const RowView& row) {
    return PatternEvent{from_millis(integer(row, 0)), static_cast<std::uint64_t>(integer(row, 2)), integer(row, 1)};
  };
  Engine& engine = data_.engine();
  if (pattern_.key.empty()) {
    return engine.stream(in_order(fmt::format("SELECT 0 AS number, at_time, CAST(rowid AS {}) AS place, bits FROM {}",
                                              place_type_, chosen())),
                         [&](const RowView& row) { visit({}, event_in(row)); });
  }
  const ScratchTable keys{engine, numbered_keys()};
  Names equal;
  for (const std::string& name : pattern_.key)
    equal.push_back(fmt::format("e.{0} IS NOT DISTINCT FROM k.{0}", data_.column(name).cell()));
  const std::size_t width = pattern_.key.size();
  const auto count = static_cast<std::size_t>(
      engine.query("SELECT CAST(max(number) + 1 AS DOUBLE) FROM " + keys.name())[0][0].number_or(0));
  for (std::size_t first = 0; first < count; first += k_keys_at_once) {
    const std::string batch =
        fmt::format("(SELECT * REPLACE (number - {1} AS number) FROM {0} WHERE number BETWEEN {1} AND {2})",
                    keys.name(), first, first + k_keys_at_once - 1);
    Names labels(std::min(k_keys_at_once, count - first) * width);
    const auto labels_of = [&](std::int64_t number) {
      return std::span{labels}.subspan(static_cast<std::size_t>(number) * width, width);
    };
    engine.stream(fmt::format("SELECT CAST(number AS BIGINT), {} FROM {}", label_names(pattern_), batch),
                  [&](const RowView& row) {
                    for (std::size_t i = 0; i < width; ++i) labels_of(integer(row, 0))[i] = text_of(row.value(1 + i));
                  });
    engine.stream(in_order(fmt::format(
                      "SELECT number, at_time, place, bits FROM (SELECT CAST(rowid AS {}) AS place, * FROM {}) e "
                      "JOIN {} k ON {}",
                      place_type_, chosen(), batch, join(equal, " AND "))),
                  [&](const RowView& row) { visit(labels_of(integer(row, 3)), event_in(row)); });
  }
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
  try {
    each_event([&](std::span<const std::string> labels, const PatternEvent& event) {
      if (!std::ranges::equal(labels, key)) {
        end_key();
        key.assign(labels.begin(), labels.end());
      }
      seen = {seen ? seen->from : event.time, event.time};
      automaton.feed(event);
      ++events_;
    });
    end_key();
  } catch (const Explosion& explosion) {
    Tags named;
    for (std::size_t i = 0; i < key.size(); ++i) named[pattern_.key[i]] = key[i];
    const Message whose = key.empty() ? Message{} : Message::quoting(", for the key " + format_tags(named), "");
    throw error_about_cells(explosion.where, problem_of(explosion) + whose, explosion.hint);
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
  for (const Column& unshown : data_.all_columns().subspan(data_.columns().size()))
    cells.push_back("NULL AS " + unshown.cell());
  const std::string events = fmt::format("(SELECT {} FROM {} WHERE bits > 0 AND rowid IN (SELECT c0 FROM {}))",
                                         join(cells, ", "), table_->name(), ids.flush());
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
