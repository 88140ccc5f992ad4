#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "data/database/dialect.hpp"

namespace tidemark {

class Database;
struct DatabaseOptions;

/// How a vendor spells the tables that Tidemark creates.
struct TableSpelling {
  const char* label;  ///< The type of a short text that can be part of a key.
  const char* whole;
  const char* real;
  const char* text;
  const char* time;
  const char* exists;                 ///< Of a name: gives 1, or 0 for a table that has no transactions, or no row.
  const char* stored_name = nullptr;  ///< Of a name: gives its own spelling. Null where case tells names apart.
  const char* options = "";
  const char* index;  ///< On the table {0} and its column {1}. {2} is a name that no other table's index has.
};

/// All that sets one vendor of databases apart, beside its `Database`. The texts with {} are formats.
struct Driver {
  const char* name = nullptr;
  Names schemes{};  ///< Of its URLs, the usual one first. None for a file.
  std::unique_ptr<Database> (*open)(const std::string& location, const DatabaseOptions& options) = nullptr;

  const char* quote = "\"";
  const char* placeholder = "?";                           ///< Of the parameter's number.
  const char* time_placeholder = "CAST({} AS timestamp)";  ///< Of a placeholder.
  const char* begin_reading = "BEGIN";
  /// Gives the schema or '' for the connection's own, the name, and 'VIEW' or anything else.
  const char* list_tables = nullptr;

  /// Gives a row for each column of a primary key, in its order, and for each foreign key of one column: the schema,
  /// the table
  /// and the column, and then the same of the parent or else ''. Null if it has no keys.
  const char* list_keys = nullptr;
  bool has_schemas = true;
  bool folds_to_upper_case = false;         ///< A name without quotes is stored in capitals.
  bool enforces_types = true;               ///< Otherwise any column may hold any value.
  bool gives_times_without_offset = false;  ///< Instants come on the session's clock, on which an hour repeats.

  std::optional<TableSpelling> tables{};  ///< None if it is only read.
  const Dialect* dialect = nullptr;       ///< Null if its rows are copied, and measured here.

  /// Quotes a name, so that it stays text.
  [[nodiscard]] std::string quoted(std::string_view part) const {
    return quote + replace_all(part, quote, std::string{quote} + quote) + quote;
  }
  [[nodiscard]] bool is_server() const { return !schemes.empty(); }
  [[nodiscard]] bool can_compute() const { return dialect != nullptr; }
};

}  // namespace tidemark
