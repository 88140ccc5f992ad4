#include "data/source/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "base/address.hpp"
#include "base/date_pattern.hpp"
#include "base/files.hpp"
#include "base/overloaded.hpp"

namespace tidemark {

const std::vector<ReadingOption>& reading_options() {
  static const std::vector<ReadingOption> k_options{
      {"delimiter", "--delimiter", "CHAR", "What separates fields: one character, or tab"},
      {"decimal", "--decimal", "CHAR", "The decimal mark: . or ,"},
      {"encoding", "--encoding", "NAME", "Such as windows-1252 or utf-16 (default: UTF-8)"},
      {"skip", "--skip", "N", "The number of lines above the header"},
      {"header", "--no-header", "", "The first row is data, and the columns are column1, column2 and so on"},
      {"null_values", "--null", "TEXT", "A cell that means no value, such as NA", true},
      {"date_format", "--date-format", "FORMAT", "How dates are written, such as %m/%d/%Y"},
      {"text_columns", "--text", "COLUMN", "Read this column as text, whatever it looks like", true},
      {"totals", "--totals", "keep|drop", "What to do with a last row labelled Total"},
      {"quoting", "--quoting", "doubled|backslash|none", "How quotes in cells are written (default: doubled)"},
      {"int96", "--int96", "utc|local", "The zone of Parquet's INT96 times: local for Impala's (default: utc)"},
      {"sheet", "--sheet", "NAME", "The sheet of a workbook"},
      {"snapshot", "--snapshot", "N",
       "A Delta table's version, or an Iceberg table's snapshot id (default: the newest)"},
      {"table", "--table", "NAME", "The table of a database", false, true},
      {"query", "--query", "SQL", "Or a query of it", false, true},
      {"compute", "--compute", "remote|local", "Compute in the database, where it can (default), or copy the rows here",
       false, true},
  };
  return k_options;
}

bool ReadingOptions::forces_text(std::string_view column) const {
  return std::ranges::any_of(text_columns,
                             [&](const std::string& wanted) { return lower(trim(wanted)) == lower(trim(column)); });
}

std::string Files::location() const { return std::filesystem::path{is_object_url(path) ? "" : folder} / path; }

bool Files::may_be_many() const { return is_glob(path) || has_date(path); }

std::string Source::location() const {
  return std::visit(Overloaded{[](const Files& files) { return files.location(); },
                               [](const StandardInput& /*input*/) { return std::string{"-"}; },
                               [](const WebFile& file) { return without_secrets(file.url); },
                               [](const DatabaseRows& rows) { return rows.address.text(); }},
                    place);
}

const Reference* Source::reference(const std::string& name) const {
  const auto found = std::ranges::find(references, name, &Reference::name);
  return found == references.end() ? nullptr : &*found;
}

std::string Source::advice(const std::string& key, const std::string& value) const {
  const std::string shown = !value.empty() && std::ranges::all_of(value, is_word) ? value : "'" + value + "'";
  if (in_suite) return fmt::format("add {}: {} under source", key, shown);
  return "add " + option_name(key) + (key == "header" ? "" : " " + shown);
}

std::string Source::option_name(const std::string& key) const {
  const auto option = std::ranges::find_if(reading_options(), [&](const ReadingOption& row) { return row.key == key; });
  return in_suite ? key : option->flag;
}

Message Source::quote_cell(std::string_view cell) const {
  constexpr const char* k_unquoted = "another kind of value";
  return show_values ? Message::quoting(excerpt(cell), k_unquoted) : Message{k_unquoted};
}

Source dated(Source source, const Zone& zone, std::optional<Timestamp> time) {
  if (auto* files = std::get_if<Files>(&source.place); files != nullptr && time)
    files->path = fill_date(files->path, zone, *time);
  if (auto* file = std::get_if<WebFile>(&source.place); file != nullptr && has_date(file->url)) {
    if (!time)
      throw UsageError{{source.location()}, "a web server does not list its files, so only one night can be read"};
    file->url = fill_date(file->url, zone, *time);
  }
  if (auto* rows = std::get_if<DatabaseRows>(&source.place)) {
    const auto of_night = [&](const std::string& text) {
      if (!has_date(text)) return text;
      if (!time)
        throw UsageError{{},
                         "with {date} in it, the table or query is that of one night",
                         "name all nights with --table or --query"};
      return fill_date(text, zone, *time);
    };
    rows->address = Address{of_night(rows->address.text())};
    rows->table = of_night(rows->table);
    rows->query = of_night(rows->query);
  }
  return source;
}

Source pulled(Source source) {
  if (auto* rows = std::get_if<DatabaseRows>(&source.place)) rows->computes_there = false;
  return source;
}

Source previewed(Source source) {
  if (auto* rows = std::get_if<DatabaseRows>(&source.place)) rows->first_rows_only = true;
  return source;
}

}  // namespace tidemark
