// Analyzers that count the rows that are at fault, as data contracts do.

#include <fmt/format.h>

#include <array>
#include <map>

#include "data/database/sql.hpp"
#include "measure/analyzer/analyzer.hpp"
#include "measure/analyzer/cell_tests.hpp"

namespace tidemark {
namespace {

Measurement count_or_percent(double count, double rows, bool is_percent) {
  if (is_percent && rows == 0) return Measurement::undefined(k_no_rows);
  return Measurement::of(is_percent ? 100 * count / rows : count);
}

Plan count_offending(const Binding& with, const std::string& offending) {
  return {.aggregates = {{Fold::count, "CASE WHEN " + offending + " THEN 1 END"}, {Fold::count, "1"}},
          .finish =
              [is_percent = with.metric().option("percent").flag()](const State& state) {
                Measurement result = count_or_percent(state.number(0), state.number(1), is_percent);
                result.broken_rows = static_cast<std::size_t>(state.number(0));
                return result;
              },
          .offending = "coalesce(" + offending + ", false)"};
}

const Column& any_column(Binding& with) { return with.inspect(with.data().column(with.name()), {.as_key = true}); }

Plan missing_values(Binding& with) {
  const Column& column = any_column(with);
  const Node& values = with.metric().option("values");
  return count_offending(
      with, column.cell() + " IS NULL" + (values.is_null() ? "" : " OR " + is_listed(column, values.list(), false)));
}

/// How a cell of that kind is written as text.
const char* pattern_of_kind(const std::string& kind) {
  static const std::map<std::string, const char*> k_patterns{
      {"integer", R"( *[-+]?\d+(\.0*)? *)"},
      {"number", R"( *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *)"},
      {"boolean", "(?i)true|false|t|f|yes|no|1|0"},
      {"time", R"(([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[-+]\d\d(:?\d\d)?)?)"},
      {"array", R"(\[(.|\n)*\])"},
      {"object", R"(\{(.|\n)*\})"}};
  return k_patterns.contains(kind) ? k_patterns.at(kind)
                                   : R"(\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])([ T]\d\d:\d\d.*)?)";
}

/// A stored type decides, and a text file's cell speaks for itself. Times are often kept as text, and flags as numbers.
std::string is_of_kind(const Column& column, const std::string& kind, const Node& format) {
  const Dialect& dialect = *column.dialect;
  const bool is_stored = !column.stored_type.empty();
  const bool is_of_times = kind == "date" || kind == "timestamp";
  const bool is_text = column.quoted == Quoted::all || column.kind() == Kind::text;
  if (kind == "string") {
    const bool says_what_it_is = is_stored || (column.quoted != Quoted::unknown && column.kind() != Kind::empty);
    return is_text || !says_what_it_is ? "true" : "false";
  }
  if (column.is_object || column.kind() == Kind::other) {
    const bool is_list = column.stored_type.ends_with(']');
    const bool is_known = column.is_object || dialect.audits;
    const bool fits = kind == "array"    ? is_list || !is_known
                      : kind == "object" ? !is_list
                                         : kind == "time" && (!is_known || column.stored_type.starts_with("TIME"));
    return fits ? "true" : "false";
  }
  const bool is_plain = kind == "integer" || kind == "number" || kind == "boolean";
  if (is_plain && is_text &&
      (column.quoted == Quoted::all || (is_stored && !contains(column.shown_type, "in some rows"))))
    return "false";
  if (column.kind() == Kind::number && kind == "number") return "true";
  if (column.kind() == Kind::number && kind == "integer")
    return column.guess.whole && is_stored ? "true" : fmt::format("{0} = floor({0})", column.value());
  if (column.kind() == Kind::time && is_of_times && (is_stored || format.is_null())) return "true";
  if (format.is_text() && dialect.calls_back) return has_format(column.text(), format.text());
  const std::string fits = dialect.matches(column.text(), pattern_of_kind(kind));
  return is_of_times && dialect.calls_back
             ? fmt::format("{} AND TRY_CAST({} AS TIMESTAMP) IS NOT NULL", fits, column.text())
             : fits;
}

Plan invalid_values(Binding& with) {
  const Column& column = any_column(with);
  const auto option = [&](const char* name) -> const Node& { return with.metric().option(name); };
  Names tests;
  if (option("values").is_list()) tests.push_back(is_listed(column, option("values").list(), false));
  if (option("pattern").is_text()) tests.push_back(with.dialect().finds(column.text(), option("pattern").text()));
  if (option("kind").is_text()) tests.push_back(is_of_kind(column, option("kind").text(), option("format")));
  for (const auto& [name, sign] : {std::pair{"min_length", ">="}, {"max_length", "<="}}) {
    if (option(name).is_number())
      tests.push_back(fmt::format("length({}) {} {}", column.text(), sign, option(name).number()));
  }
  if (option("multiple_of").is_number()) {
    // No double is a multiple of 0.01 to the last bit.
    tests.push_back(fmt::format("abs({0} / {1} - round({0} / {1})) <= 1e-15 * abs({0} / {1})",
                                with.any_number(with.name()), sql_number(option("multiple_of").number())));
  }
  if (tests.empty()) throw Error{{}, "invalid_values needs an option that says what is valid"};
  return count_offending(
      with, fmt::format("{} IS NOT NULL AND NOT coalesce(({}), false)", column.cell(), join(tests, ") AND (")));
}

Plan duplicate_values(Binding& with) {
  return {.aggregates = {{Fold::count, "1"}},
          .frequencies = FrequencyRequest{with.keys(), Needs::groups},
          .finish = [is_percent = with.metric().option("percent").flag()](const State& state) {
            return count_or_percent(state.frequencies.rows - state.frequencies.groups, state.number(0), is_percent);
          }};
}

constexpr std::array k_offence_analyzers{
    Analyzer{"missing_values", missing_values},
    Analyzer{"invalid_values", invalid_values},
    Analyzer{"duplicate_values", duplicate_values},
};

}  // namespace

std::span<const Analyzer> offence_analyzers() { return k_offence_analyzers; }

}  // namespace tidemark
