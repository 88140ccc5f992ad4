#pragma once

#include <list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "data/dataset/column.hpp"
#include "data/dataset/first_rows.hpp"
#include "data/files/plain_file.hpp"
#include "data/source/origin.hpp"

namespace tidemark {

/// How a query relies on a column's kind.
struct Use {
  bool as_value = true;  ///< Without it, all that matters is that no word for a missing value passes for one.
  bool as_key = false;   ///< Values are compared with each other, so 007 must not pass for 7.
  bool as_time = false;
};
using Usage = std::map<std::size_t, Use>;  // By column index.

/// A source as a typed table. The kinds of a text file's columns are guessed from its first rows, so a query must also
/// compute the `audit` of the columns that it uses, and run again if `settle` changes anything.
class Dataset {
 public:
  /// Throws Error if the source cannot be read. `opened` is as for `open_origin`.
  Dataset(Engine& engine, const Source& source, const PlainFile* opened = nullptr);
  Dataset(Engine& engine, Source source, std::unique_ptr<Origin> origin);

  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] const std::string& name() const { return origin_->name(); }
  [[nodiscard]] Format format() const { return origin_->format(); }
  [[nodiscard]] bool is_small() const { return origin_->is_small(); }
  /// The same, or it is known to have no more rows than a sample takes.
  [[nodiscard]] bool has_few_rows() const;
  /// Null unless all its rows are in memory, all its columns are text, and no row is filler.
  [[nodiscard]] std::shared_ptr<const FirstRows> held_rows() const;
  [[nodiscard]] bool shows_rows() const { return origin_->shows_rows(); }
  [[nodiscard]] std::size_t file_count() const { return origin_->file_count(); }
  [[nodiscard]] std::size_t file_bytes() const { return origin_->file_bytes(); }
  [[nodiscard]] std::string file_name(const std::string& file) const { return origin_->file_name(file); }
  [[nodiscard]] std::vector<std::size_t> lines_in(const std::string& file, const std::vector<std::size_t>& rows) const {
    return origin_->lines_in(file, rows);
  }
  [[nodiscard]] const Dialect& dialect() const { return origin_->dialect(); }
  /// As Origin::query.
  [[nodiscard]] Table query(const std::string& sql) { return origin_->query(engine_, sql); }
  void stream(const std::string& sql, const Database::RowReader& visit) { origin_->stream(engine_, sql, visit); }
  /// What was left out or assumed in reading.
  [[nodiscard]] const Names& notices() const { return notices_; }
  void notice(const std::string& text);

  /// Its own.
  [[nodiscard]] std::span<const Column> columns() const { return columns_up_to(Standing::own); }
  [[nodiscard]] std::span<const Column> columns_and_fields() const { return columns_up_to(Standing::nested); }
  /// All that can be named, each at its `index`.
  [[nodiscard]] std::span<const Column> all_columns() const { return columns_; }
  /// Without regard to case. Null if there is none.
  [[nodiscard]] const Column* find(std::string_view name) const;
  /// Throws Error, naming the nearest, if there is none.
  [[nodiscard]] const Column& column(std::string_view name) const;
  /// A subquery with the user's columns, and beside them the hidden ones that Column's SQL refers to.
  [[nodiscard]] std::string rows() const;
  /// The same with `k_file_column`, where DuckDB holds the rows.
  [[nodiscard]] std::string rows_with_files() const;
  /// And with `k_row_column`, which counts filler too. Numbering takes one thread.
  [[nodiscard]] std::string numbered_rows() const;
  /// As `rows`, with each column's `written`. For JSON it also has `k_record_column`.
  [[nodiscard]] std::string written_rows() const;
  /// A subquery of each column's `cell` alone.
  [[nodiscard]] std::string cell_rows() const;
  /// For what promises each cell as it is, before it makes its SQL. Gives a notice of those that cannot be read so.
  [[nodiscard]] Names read_exactly();
  /// A subquery of each file, with the number of its first row, for as long as that is at most `last`.
  [[nodiscard]] std::string first_rows_of_files(std::size_t last) const;
  /// SQL for a hash of the row's cells in these columns, where the dialect hashes any type.
  [[nodiscard]] std::string row_hash(const std::vector<const Column*>& columns) const;
  /// The same as `rows`, from a subquery that has each column's `cell`.
  [[nodiscard]] std::string typed_rows(const std::string& cells) const;
  /// SQL that makes the column's value from its cell.
  [[nodiscard]] std::string typed(const Column& column) const;
  /// SQL for the column's instants, in Unix milliseconds. Throws Error if it holds none.
  [[nodiscard]] std::string millis(const Column& column) const;
  /// The error for a column that is not `wanted`, such as "numeric".
  [[nodiscard]] Error wrong_kind(const Column& column, const std::string& wanted) const;

  /// Tests of a row that hold where a guess is wrong.
  [[nodiscard]] Names faults(const Usage& usage) const;
  /// Aggregates over `rows` that are above 0 where a guess is wrong.
  [[nodiscard]] Names audit(const Usage& usage) const;
  /// Takes the audit's results. True if that changed a column or the rows, so that results so far are void.
  bool settle(const Usage& usage, std::span<const double> results);
  /// Audits in scans of its own, until the guesses hold. True if that changed anything.
  bool confirm(const Usage& usage);
  /// For a reader that audits nothing: leaves out the rows that are no data, without looking whether there are any.
  void drop_filler() { filler_ = can_have_filler() ? Filler::dropped : Filler::kept; }
  /// As Origin::recover.
  bool recover(const QueryError& failure) { return origin_->recover(failure); }

 private:
  [[nodiscard]] std::span<const Column> columns_up_to(Standing standing) const;
  void find_columns();
  [[nodiscard]] std::size_t most_sampled_rows() const;
  [[nodiscard]] std::shared_ptr<const FirstRows> read_first_rows() const;
  void take_sample();
  void guess_all();
  [[nodiscard]] Guess guess_for(const Column& column) const;
  void set_guess(Column& column, Guess guess);
  void examine(Column& column, const Use& use);
  void settle_filler();

  [[nodiscard]] std::string cells() const { return cells_of(origin_->table(), {}); }
  [[nodiscard]] std::string cells_of(const std::string& table, Names selected) const;
  [[nodiscard]] std::string widely_typed(const Column& column) const;
  [[nodiscard]] std::string parsed_millis(const Column& column) const;
  [[nodiscard]] std::string breaks_guess(const Column& column, const Use& use) const;
  [[nodiscard]] std::string all_empty() const;
  [[nodiscard]] std::string repeats_header() const;
  /// Filler is a row that is no data. In JSON, and in a file of one column, an empty row is a missing value instead.
  [[nodiscard]] bool can_have_filler() const;
  [[nodiscard]] std::string is_filler() const;

  Engine& engine_;
  Source source_;
  Names notices_;
  std::unique_ptr<Origin> origin_;
  std::vector<Column> columns_;
  std::map<std::string, std::size_t> places_by_name_;
  std::shared_ptr<const FirstRows> first_rows_;
  std::vector<std::vector<Cell>> samples_;
  std::list<std::string> later_texts_;  // Of the samples' cells that an audit has found.
  bool is_all_sampled_ = false;
  Clues clues_;
  enum class Filler { unknown, kept, dropped } filler_ = Filler::unknown;
};

}  // namespace tidemark
