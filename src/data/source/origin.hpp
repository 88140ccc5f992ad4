#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/database/database.hpp"
#include "data/database/dialect.hpp"
#include "data/engine/engine.hpp"

namespace tidemark {

enum class Format { delimited, json, parquet, table };

/// Which of a JSON key's values are strings.
enum class Quoted { unknown, none, some, all };

/// What a field is to its table.
enum class Standing {
  own,     ///< One of its columns.
  nested,  ///< A part of one, named as in user.mail.
  offered  ///< It can be named, but is no part of the table's schema.
};

// Hidden columns: the engine's name for a row's file, and the row's number in the dataset.
constexpr const char* k_file_column = "\"tidemark:file\"";
constexpr const char* k_row_column = "\"tidemark:row\"";
constexpr const char* k_record_column = "\"tidemark:record\"";

/// Where a dataset's rows come from.
class Origin {
 public:
  struct Field {
    std::string name;
    std::string type;          ///< DuckDB's. Empty for text whose kind is to be guessed.
    std::string shown_type{};  ///< Where users know it by another name.
    Quoted quoted = Quoted::unknown;
    Standing standing = Standing::own;
    std::string sql{};            ///< What makes a nested field from the columns of `table`.
    bool is_object = false;       ///< It holds nothing but its nested fields.
    bool is_from_folder = false;  ///< As from country=DE.
    bool is_typed_text = false;   ///< A sheet has each of its cells as text, though they may read as numbers.
  };

  virtual ~Origin() = default;

  [[nodiscard]] virtual Format format() const = 0;
  /// For messages.
  [[nodiscard]] virtual const std::string& name() const = 0;
  /// In the order of their standing.
  [[nodiscard]] virtual const std::vector<Field>& fields() const = 0;
  /// A subquery whose columns are `fields`, but for the nested ones.
  [[nodiscard]] virtual std::string table() const = 0;

  /// 0 where the rows are not those of files.
  [[nodiscard]] virtual std::size_t file_count() const { return 0; }
  [[nodiscard]] virtual std::size_t file_bytes() const { return 0; }
  /// As `table`, with `k_file_column`.
  [[nodiscard]] virtual std::string table_with_files() const {
    return "(SELECT *, '' AS " + std::string{k_file_column} + " FROM " + table() + ")";
  }
  /// As `table`, with `k_record_column`: each row as its JSON file has it. Nothing for other formats.
  [[nodiscard]] virtual std::optional<std::string> table_with_records() const { return std::nullopt; }
  /// From now on its SQL gives each number with all the digits that were written, which may cost a copy.
  virtual void keep_all_digits() {}
  /// The columns whose instants are stored more finely than they can be read.
  [[nodiscard]] virtual Names coarsened_columns(Engine& /*engine*/) const { return {}; }
  /// What the user calls a file of `k_file_column`.
  [[nodiscard]] virtual std::string file_name(const std::string& /*file*/) const { return {}; }
  /// The lines on which those rows of the file begin, as far as it has lines.
  [[nodiscard]] virtual std::vector<std::size_t> lines_in(const std::string& /*file*/,
                                                          const std::vector<std::size_t>& /*rows*/) const {
    return {};
  }

  /// Of the engine that holds the rows.
  [[nodiscard]] virtual const Dialect& dialect() const { return duckdb_dialect(); }
  /// Runs SQL there. Throws QueryError if it is the SQL that fails, and any other Error if it is the engine.
  [[nodiscard]] virtual Table query(Engine& engine, const std::string& sql) { return engine.query(sql); }

  /// The same without holding the result, so `visit` must not use the engine.
  virtual void stream(Engine& engine, const std::string& sql, const Database::RowReader& visit) {
    std::vector<Value> values;
    engine.stream(sql, [&](const RowView& row) {
      values.clear();
      while (values.size() < row.size()) values.push_back(row.value(values.size()));
      visit(values);
    });
  }
  /// Whether single rows may be fetched from it, such as examples.
  [[nodiscard]] virtual bool shows_rows() const { return true; }
  [[nodiscard]] virtual bool is_workbook() const { return false; }
  [[nodiscard]] virtual char delimiter() const { return ','; }
  /// Whether reading the rows again costs next to nothing.
  [[nodiscard]] virtual bool is_small() const { return false; }
  /// Where that is known without a scan.
  [[nodiscard]] virtual std::optional<std::size_t> stated_rows() const { return std::nullopt; }
  /// How many values each column has, by its name in lower case, where that is known without a scan.
  [[nodiscard]] virtual std::map<std::string, double> stated_counts(Engine& /*engine*/) const { return {}; }
  /// Throws Error if a query failed because a file is faulty. Returns true if it mended the cause, so that a query on
  /// the new `table` may succeed, and false if the origin is not to blame.
  virtual bool recover(const QueryError& /*failure*/) { return false; }
};

}  // namespace tidemark
