#include "data/dataset/column.hpp"

#include <fmt/core.h>

#include "data/database/sql.hpp"
#include "logic/rule/schema_rule.hpp"

namespace tidemark {
namespace {

/// As near to DuckDB's text as SQL that every engine knows can come, so that a segment keeps its history.
std::string remote_label(const Column& column, bool as_deequ) {
  const std::string cell = column.cell();
  if (column.stored_type == "DOUBLE" || column.stored_type == "FLOAT") {
    return fmt::format(
        "CASE WHEN {0} = floor({0}) AND abs({0}) < 1e15 THEN CAST(CAST({0} AS BIGINT) AS VARCHAR){1} ELSE {2} END",
        cell, as_deequ ? " || '.0'" : "", spell(column.dialect->float_text, cell));
  }
  if (column.kind() == Kind::boolean)
    return fmt::format("CASE WHEN {0} THEN 'true' WHEN NOT {0} THEN 'false' END", cell);
  std::string text = fmt::format("CAST({} AS VARCHAR)", column.kind() == Kind::other ? column.value() : cell);
  if (column.stored_type != "TIMESTAMP" && (column.stored_type != "DECIMAL" || as_deequ)) return text;
  const char* trim_end = column.dialect->trim_end;
  return fmt::format("CASE WHEN {0} LIKE '%.%' THEN {1} ELSE {0} END", text,
                     spell(trim_end, spell(trim_end, text, "'0'"), "'.'"));
}

}  // namespace

std::string Column::type() const {
  if (!shown_type.empty()) return shown_type;
  if (!stored_type.empty()) return lower(stored_type);
  if (quoted >= Quoted::some && (kind() == Kind::number || kind() == Kind::boolean))
    return std::string{quoted == Quoted::all ? k_quoted_prefix : k_partly_quoted_prefix} +
           (kind() == Kind::number ? "number" : "boolean");
  switch (guess.doubt == Doubt::as_value && guess.leaning != Kind::text ? guess.leaning : guess.kind) {
    case Kind::empty:
      return {};
    case Kind::number:
      return "number";
    case Kind::boolean:
      return "boolean";
    case Kind::time:
      return "time";
    default:
      return "text";
  }
}

bool Column::holds_long_integers() const {
  if (kind() != Kind::number) return false;
  if (stored_type.empty()) return guess.whole && guess.huge;
  return stored_type.ends_with("BIGINT") || stored_type == "DECIMAL" ||
         (stored_type.starts_with("DECIMAL") && stored_type.ends_with(",0)"));
}

std::string Column::value() const {
  if (!dialect->audits && kind() == Kind::text) return "CAST(" + sql_name(name) + " AS VARCHAR)";  // It may be an enum.
  return kind() == Kind::other ? spell(dialect->comparable, sql_name(name)) : sql_name(name);
}

std::string Column::cell() const { return dialect->audits ? fmt::format("\"tidemark:{}\"", index) : sql_name(name); }

std::string Column::text() const {
  const bool casts_anywhere = dialect->audits || (kind() != Kind::boolean && kind() != Kind::other);
  return casts_anywhere ? "CAST(" + cell() + " AS VARCHAR)" : label();
}

std::string Column::written() const { return fmt::format("\"tidemark:written:{}\"", index); }

std::string Column::key() const { return kind() == Kind::time || is_compared_as_text() ? cell() : value(); }

std::string Column::label(bool as_deequ) const {
  if (is_compared_as_text()) return cell();
  if (dialect->float_text != nullptr) return remote_label(*this, as_deequ);
  std::string text = fmt::format("CAST({} AS VARCHAR)", value());
  if (kind() == Kind::time && guess.whole) return fmt::format("replace({}, ' 00:00:00', '')", text);
  if (kind() != Kind::number || (as_deequ && !guess.whole)) return text;
  if (stored_type.starts_with("DECIMAL") && !stored_type.ends_with(",0)"))
    return fmt::format("rtrim(rtrim({}, '0'), '.')", text);
  return fmt::format("CASE WHEN ends_with({0}, '.0') THEN left({0}, -2) ELSE {0} END", text);
}

}  // namespace tidemark
