#pragma once

#include <optional>
#include <variant>

#include <memory>
#include "base/address.hpp"
#include "base/message.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "data/database/database.hpp"

namespace tidemark {

/// How a quote inside a quoted cell is written; with `none`, quotes are text like any other.
enum class Quoting { doubled, backslash, none };
/// What to do with a last row that is labelled "Total".
enum class Totals { refuse, keep, drop };

/// What the user has said about reading the rows. What is not said is worked out from the data.
struct ReadingOptions {
  char delimiter = 0;
  char decimal = 0;
  std::string encoding{};
  std::optional<std::size_t> skip{};
  Names null_values{};
  std::string date_format{};
  Names text_columns{};
  Totals totals = Totals::refuse;
  Quoting quoting = Quoting::doubled;
  bool has_header = true;
  bool int96_is_local = false;  ///< As Impala writes Parquet's old timestamps.
  bool keeps_strings = false;   ///< A JSON string is a value, even if it is empty or NA.
  bool narrows_types = false;   ///< To SQL, whole numbers are BIGINT and plain dates DATE, as Spark would infer.
  std::string sheet{};          ///< Of a workbook.
  std::string snapshot{};       ///< A Delta table's version, or the id of an Iceberg table's snapshot.

  [[nodiscard]] bool forces_text(std::string_view column) const;
};

struct Files {
  std::string path{};    ///< A file, a folder or a glob, here or on S3. While it has `{date}` in it, it stands for the
                         ///< files of every date.
  std::string folder{};  ///< What a relative path starts from. It is never read as a glob.

  /// The path, from where the program runs.
  [[nodiscard]] std::string location() const;
  [[nodiscard]] bool may_be_many() const;
};

struct StandardInput {};

struct WebFile {
  std::string url{};  ///< With any password or signature. It may have `{date}` in it.
};

struct DatabaseRows {
  Address address{};
  std::string table{};  ///< Or else `query`.
  std::string query{};
  bool computes_there = false;             ///< The database runs the analyzers' SQL itself, and no row is copied.
  bool first_rows_only = false;            ///< Enough to know the columns, where rows are copied.
  std::shared_ptr<Connector> connector{};  ///< Where the address only names it.
};

/// A new kind of source is one more alternative, and an Origin for it in open_origin.cpp.
using SourcePlace = std::variant<Files, StandardInput, WebFile, DatabaseRows>;

/// Only rows of these times will be used, so files that can have none need not be read.
struct WantedTimes {
  std::string column;
  TimeRange range;
  bool needs_every_column = false;  ///< Also those that only files of other times have.
};

struct Source;

/// Another dataset, of any kind, that metrics can name.
struct Reference {
  std::string name;
  std::shared_ptr<const Source> source;
};

/// Where a dataset is, and how to read it.
struct Source {
  SourcePlace place{};
  ReadingOptions reading{};
  std::string suite_folder{};  ///< What the files that metrics name start from, which --source does not move.
  bool incremental = false;
  bool in_suite = false;          ///< Hints then name keys, not flags.
  bool show_values = true;        ///< Whether a message may quote a cell.
  bool inherits_reading = false;  ///< Its options were given for another dataset, and need not all apply.
  bool asks_to_compute_there = false;
  bool is_stand_in = false;  ///< --source has put it in the place of the suite's own.
  std::optional<WantedTimes> wanted_times{};
  std::vector<Reference> references{};

  /// Null if there is none of that name.
  [[nodiscard]] const Reference* reference(const std::string& name) const;

  /// Null for another kind of place.
  [[nodiscard]] const Files* files() const { return std::get_if<Files>(&place); }
  [[nodiscard]] const DatabaseRows* database() const { return std::get_if<DatabaseRows>(&place); }

  /// The path from where the program runs, "-" for standard input, or the URL. A database's has its password.
  [[nodiscard]] std::string location() const;
  /// Whether DuckDB runs the SQL of its metrics, and so can check that without reading any data.
  [[nodiscard]] bool computes_here() const { return database() == nullptr || !database()->computes_there; }
  /// How to set a reading option here: "add --null NA", or "add null_values: NA under source".
  [[nodiscard]] std::string advice(const std::string& key, const std::string& value) const;
  /// The key or its flag, whichever the user writes here.
  [[nodiscard]] std::string option_name(const std::string& key) const;
  [[nodiscard]] Message quote_cell(std::string_view cell) const;
};

/// That of one night or, without a time, of all nights. Throws UsageError if a table or query cannot stand for all.
[[nodiscard]] Source dated(Source source, const Zone& zone, std::optional<Timestamp> time);
/// For what needs the rows themselves.
[[nodiscard]] Source pulled(Source source);
/// For what needs only the columns.
[[nodiscard]] Source previewed(Source source);

struct ReadingOption {
  const char* key;
  const char* flag;
  const char* value_name;  ///< Empty for a flag that sets its key to false.
  const char* help;
  bool repeats = false;
  bool picks_rows = false;  ///< Of a database.
};
[[nodiscard]] const std::vector<ReadingOption>& reading_options();

}  // namespace tidemark
