#include "data/place/database_origin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/address.hpp"
#include "base/files.hpp"
#include "data/database/catalog.hpp"
#include "data/database/drivers.hpp"
#include "data/database/sql.hpp"
#include "data/engine/respelling.hpp"
#include "data/place/duckdb_file.hpp"
#include "data/place/loaded_table.hpp"
#include "data/place/pulling.hpp"
#include "logic/model/bounds.hpp"

namespace tidemark {
namespace {

/// By DbType: DuckDB's type, and the name that the schema test compares, which is the same wherever it is computed.
constexpr std::array<std::pair<const char*, const char*>, 11> k_field_types{
    {{"", ""},
     {"BIGINT", "integer"},
     {"DECIMAL", "decimal"},
     {"FLOAT", "float"},
     {"DOUBLE", "double"},
     {"BOOLEAN", "boolean"},
     {"VARCHAR", "text"},
     {"DATE", "date"},
     {"TIMESTAMP", "timestamp"},
     {"TIMESTAMP WITH TIME ZONE", "timestamp with time zone"},
     {"BLOB", "other"}}};

std::vector<Origin::Field> fields_of(const DbColumns& columns, const std::string& name) {
  std::vector<Origin::Field> fields;
  std::set<std::string> seen;
  for (const DbColumn& column : columns) {
    if (!seen.insert(lower(column.name)).second)
      throw Error{{name}, "two columns are named " + excerpt(column.name), "rename one with AS, in a query"};
    const auto [type, shown] = k_field_types.at(static_cast<std::size_t>(column.type));
    fields.push_back({column.name, type, shown});
  }
  return fields;
}

class RemoteTable final : public Origin {
 public:
  RemoteTable(std::unique_ptr<Database> database, std::string name, const std::string& select)
      : database_{std::move(database)}, name_{std::move(name)}, table_{"(" + select + ")"} {
    DbColumns shape;
    database_->run("SELECT * FROM " + table_ + " AS source LIMIT 0", {}, {},
                   [&](const DbColumns& columns) { shape = columns; });
    fields_ = fields_of(shape, name_);
    table_ = as_written(table_, dialect());
    if (std::ranges::none_of(shape, &DbColumn::is_padded)) return;
    Names selected;
    for (const DbColumn& column : shape) {
      const std::string own = database_->quoted(column.name);
      selected.push_back(column.is_padded ? fmt::format("rtrim(CAST({0} AS VARCHAR), ' ') AS {0}", own) : own);
    }
    table_ = fmt::format("(SELECT {} FROM {} AS padded)", join(selected, ", "), table_);
  }

  [[nodiscard]] Format format() const override { return Format::table; }
  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] const std::vector<Field>& fields() const override { return fields_; }
  [[nodiscard]] std::string table() const override { return table_; }
  [[nodiscard]] bool shows_rows() const override { return false; }
  [[nodiscard]] const Dialect& dialect() const override { return *database_->driver().dialect; }

  [[nodiscard]] Table query(Engine& /*engine*/, const std::string& sql) override {
    Table table;
    DbColumns shape;
    const auto take = [&](ValueRow values) {
      Row& row = table.emplace_back();
      for (const Value& value : values) {
        const bool is_text = shape[row.size()].type >= DbType::text;
        row.push_back(is_null(value) ? Node{}
                      : is_text      ? Node{text_of(value)}
                                     : Node{number_of(value).value_or(k_no_value)});
      }
    };
    run(sql, take, [&](const DbColumns& columns) { shape = columns; });
    return table;
  }

  void stream(Engine& /*engine*/, const std::string& sql, const Database::RowReader& visit) override {
    run(sql, visit, {});
  }

 private:
  void run(const std::string& sql, const Database::RowReader& on_row, const Database::ColumnReader& on_columns) {
    try {
      database_->run(respelt(sql, dialect()), {}, on_row, on_columns);
    } catch (const StatementError& refusal) {
      QueryError failure{fmt::format("{} refused it: {}", dialect().name, refusal.what())};
      failure.without_cells = refusal.without_cells.empty() ? "" : fmt::format("{} refused its SQL", dialect().name);
      throw QueryError{failure};
    }
  }

  std::unique_ptr<Database> database_;
  std::string name_;
  std::string table_;
  std::vector<Field> fields_;
};

/// For numbers that came as text, since they have more digits than a double. Empty where no type holds them all, so
/// that they stay text whose kind is guessed, as in a file.
std::string exact_type(Engine& engine, const std::string& table, std::size_t column) {
  const Row digits =
      engine.query(fmt::format("SELECT max(length(split_part(c{0}, '.', 1))), max(length(split_part(c{0}, '.', 2))), "
                               "count(CASE WHEN NOT regexp_full_match(c{0}, '-?[0-9.]+') THEN 1 END) FROM {1}",
                               column, table))[0];
  const bool fits = digits[2] == 0 && digits[0].number() + digits[1].number() <= 38;
  return fits ? fmt::format("DECIMAL(38,{})", digits[1].number()) : "";
}

/// SQLite keeps times as text, and as text 09T08:00 comes after 09 17:00.
std::string time_type(Engine& engine, const std::string& table, std::size_t column) {
  const Row found =
      engine.query(fmt::format("SELECT count(c{0}) - count(TRY_CAST(c{0} AS TIMESTAMP)), max(length(c{0})), "
                               "count(CASE WHEN regexp_matches(c{0}, ':.*[^0-9:. ]') THEN 1 END), "
                               "count(c{0}) - count(TRY_CAST(c{0} AS DOUBLE)) FROM {1}",
                               column, table))[0];
  if (found[0] != 0) return found[3] == 0 ? "DOUBLE" : "VARCHAR";  // It may keep Unix seconds.
  if (found[2] != 0) return "TIMESTAMP WITH TIME ZONE";
  return found[1].number_or(0) <= 10 ? "DATE" : "TIMESTAMP";
}

std::unique_ptr<Origin> copy_rows(Engine& engine, Database& database, const std::string& name,
                                  const std::string& select, const ReadingOptions& reading) {
  PulledRows rows = pull_rows(database, select, {}, engine, reading, LongIntegers::as_text);
  std::vector<Origin::Field> fields = fields_of(rows.columns, name);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const DbType type = rows.columns[i].type;
    // Where declarations promise nothing, the values decide.
    if (!database.driver().enforces_types || type <= DbType::decimal || type == DbType::other) {
      const bool is_flag = type == DbType::boolean && rows.table->storage(i) == CellStorage::integer;
      fields[i].type = is_flag ? "BOOLEAN" : type_name(rows.table->storage(i));
    }
    if (fields[i].type == "VARCHAR" && type >= DbType::date && type < DbType::other)
      fields[i].type = time_type(engine, rows.table->flush(), i);
    if (type == DbType::any) fields[i].shown_type = "any";
    if (type > DbType::boolean || rows.table->storage(i) != CellStorage::text) continue;
    if (!database.driver().enforces_types && !rows.table->holds_only_numbers(i)) {
      if (type != DbType::any) fields[i].shown_type += ", with text in some rows";
    } else {
      fields[i].type = exact_type(engine, rows.table->flush(), i);
    }
  }
  return std::make_unique<LoadedTable>(name, fields, std::move(rows.table));
}

}  // namespace

std::unique_ptr<Database> open_source_database(const Engine& engine, const DatabaseRows& source) {
  const std::string& location = source.address.text();
  if (source.connector)
    return source.connector->open({.timeout = engine.options().timeout, .zone = engine.zone().name()});
  if (is_duckdb_file(location)) return open_duckdb_file(location, engine.options(), engine.zone());
  if (!source.address.is_url() && !file_exists(location))
    throw Error{{location}, "there is no such file", "check the path"};
  if (!is_database(source.address))
    throw Error{{location},
                "this is not a SQLite or DuckDB file",
                "table and query are for databases; filter a file with where"};
  // In UTC no hour repeats. So there only a query, which may use the session's zone, gets it.
  const bool needs_zone = !driver_of(source.address).gives_times_without_offset || source.table.empty();
  return open_database(
      source.address,
      {.timeout = engine.options().timeout, .zone = needs_zone ? engine.zone().name() : "UTC", .role = "source"});
}

std::unique_ptr<Origin> open_database_origin(Engine& engine, const DatabaseRows& source,
                                             const ReadingOptions& reading) {
  if (is_duckdb_file(source.address.text())) return attach_duckdb_rows(engine, source);
  auto database = open_source_database(engine, source);
  // The line break ends a trailing comment.
  const std::string select = source.table.empty() ? without_semicolon(source.query) + "\n"
                                                  : "SELECT * FROM " + quoted_table(database->driver(), source.table);
  const std::string name = database->name() + (source.table.empty() ? "" : " " + source.table);
  if (source.computes_there) return std::make_unique<RemoteTable>(std::move(database), name, select);
  return copy_rows(engine, *database, name,
                   source.first_rows_only ? "SELECT * FROM (" + select + ") AS source LIMIT 1000" : select, reading);
}

}  // namespace tidemark
