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
  std::string path{};    ///< A file, a glob, or "-" for standard input.
  std::string folder{};  ///< What a relative path starts from. It is never read as a glob.
  char delimiter = 0;
  char decimal = 0;
  std::string encoding{};
  std::optional<std::size_t> skip{};
  Names null_values{};
  std::string date_format{};
  Names text_columns{};
  Totals totals = Totals::refuse;
  Quoting quoting = Quoting::doubled;
  /// The one file, where a caller has already opened it: standard input cannot be read twice.
  const PlainFile* opened = nullptr;
  bool in_suite = false;    ///< Hints then name keys, not flags.
  bool show_values = true;  ///< Whether a message may quote a cell.

  /// How to set a reading option here: "add --null NA", or "add null_values: NA under source".
  [[nodiscard]] std::string advice(const std::string& key, const std::string& value) const;
  [[nodiscard]] std::string quote_cell(std::string_view cell) const;
};

/// Puts the date into a path: `{date}` is 2026-03-09, and `{date:%Y/%m}` takes strftime's formats. Without a time, each
/// becomes a glob that matches any.
[[nodiscard]] std::string expand_date(std::string path, const Zone& zone, std::optional<Timestamp> time);

[[nodiscard]] inline Source dated(Source source, const Zone& zone, std::optional<Timestamp> time) {
  source.path = expand_date(source.path, zone, time);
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
/// Applies the reading options in `mapping`, whose keys are a suite's. Throws UsageError.
void apply_reading_options(Source& source, const Setting& mapping);

}  // namespace tidemark
