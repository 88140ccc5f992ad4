#pragma once

#include <optional>
#include <string>

#include "core/setting.hpp"

namespace tidemark {

struct PlainFile;

/// How a quote inside a quoted cell is written; with `none`, quotes are text like any other.
enum class Quoting { doubled, backslash, none };

/// What to do with a last row that is labelled "Total".
enum class Totals { refuse, keep, drop };

/// Where a dataset is, and what the user has said about reading it. What is not said is worked out from the data.
struct Source {
  std::string path{};          ///< A file, a glob, "-" for standard input, or a database's URL.
  std::string folder{};        ///< What a relative path starts from. It is never read as a glob.
  std::string suite_folder{};  ///< Likewise for the files that metrics name, which --source does not move.
  char delimiter = 0;
  char decimal = 0;
  std::string encoding{};
  std::optional<std::size_t> skip{};
  Names null_values{};
  std::string date_format{};
  Names text_columns{};
  Totals totals = Totals::refuse;
  Quoting quoting = Quoting::doubled;
  std::string table{};  ///< Of a database. Or else `query`.
  std::string query{};
  bool computes_locally = false;  ///< Also where the database could.
  bool incremental = false;
  bool first_rows_only = false;  ///< Enough to know the columns, where rows would be copied.
  /// The one file, where a caller has already opened it: standard input cannot be read twice.
  const PlainFile* opened = nullptr;
  bool in_suite = false;    ///< Hints then name keys, not flags.
  bool show_values = true;  ///< Whether a message may quote a cell.

  /// The path, from where the program runs; or the URL.
  [[nodiscard]] std::string location() const;
  /// Whether it is a database that will run the analyzers' SQL itself.
  [[nodiscard]] bool is_remote() const;
  /// How to set a reading option here: "add --null NA", or "add null_values: NA under source".
  [[nodiscard]] std::string advice(const std::string& key, const std::string& value) const;
  [[nodiscard]] std::string quote_cell(std::string_view cell) const;
};

/// Puts the date into a path: `{date}` is 2026-03-09, and `{date:%Y/%m}` takes strftime's formats. Without a time, each
/// becomes a glob that matches any.
[[nodiscard]] std::string expand_date(std::string path, const Zone& zone, std::optional<Timestamp> time);

/// With the date in its path, table and query.
[[nodiscard]] Source dated(Source source, const Zone& zone, std::optional<Timestamp> time);

/// For what needs the rows themselves.
[[nodiscard]] inline Source pulled(Source source) {
  source.computes_locally = true;
  return source;
}

struct ReadingOption {
  const char* key;
  const char* flag;
  const char* value_name;
  const char* help;
  bool repeats = false;
};
[[nodiscard]] const std::vector<ReadingOption>& reading_options();

/// Reads a path, or a mapping with reading options, as a suite has it. Throws UsageError.
[[nodiscard]] Source parse_source(const Setting& setting);
/// Throws UsageError at `where` if the options do not suit the kind of source.
void check_source(const Source& source, const Location& where);
/// Applies the reading options in `mapping`, whose keys are a suite's. Throws UsageError.
void apply_reading_options(Source& source, const Setting& mapping);

}  // namespace tidemark
