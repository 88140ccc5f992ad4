#include "source/source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/files.hpp"
#include "core/mistakes.hpp"
#include "database/url.hpp"
#include "engine/dialect.hpp"
#include "source/plain_file.hpp"

namespace tidemark {
namespace {

char read_delimiter(const Setting& setting) {
  const std::string text = setting.text();
  if (text == "\\t" || lower(text) == "tab") return '\t';
  if (text.size() != 1 || contains("\"\r\n", text)) setting.fail("a delimiter is one character, or the word tab");
  return text[0];
}

std::string read_encoding(const Setting& setting) {
  // Everyone writes latin-1, and iconv knows it only without the hyphen.
  std::string name = replace_all(lower(setting.text()), "latin-", "latin");
  if (!is_encoding(name))
    setting.fail("unknown encoding " + excerpt(setting.text()), "try windows-1252, latin-1 or utf-16");
  return name;
}

}  // namespace

const std::vector<ReadingOption>& reading_options() {
  static const std::vector<ReadingOption> k_options{
      {"delimiter", "--delimiter", "CHAR", "What separates fields: one character, or tab"},
      {"decimal", "--decimal", "CHAR", "The decimal mark: . or ,"},
      {"encoding", "--encoding", "NAME", "Such as windows-1252 or utf-16 (default: UTF-8)"},
      {"skip", "--skip", "N", "The number of lines above the header"},
      {"null_values", "--null", "TEXT", "A cell that means no value, such as NA", true},
      {"date_format", "--date-format", "FORMAT", "How dates are written, such as %m/%d/%Y"},
      {"text_columns", "--text", "COLUMN", "Read this column as text, whatever it looks like", true},
      {"totals", "--totals", "keep|drop", "What to do with a last row labelled Total"},
      {"quoting", "--quoting", "doubled|backslash|none", "How quotes in cells are written (default: doubled)"},
      {"table", "--table", "NAME", "The table of a database"},
      {"query", "--query", "SQL", "Or a query of it"},
      {"compute", "--compute", "remote|local", "Compute in PostgreSQL or Trino (default), or copy the rows here"},
  };
  return k_options;
}

std::string Source::location() const {
  return path == "-" || is_url(path) ? path : beside(folder + (folder.empty() ? "" : "/"), path);
}

bool Source::is_remote() const { return !computes_locally && dialect_of(vendor_of(path)).is_remote; }

std::string Source::advice(const std::string& key, const std::string& value) const {
  const std::string shown = !value.empty() && std::ranges::all_of(value, is_word) ? value : "'" + value + "'";
  if (in_suite) return fmt::format("add {}: {} under source", key, shown);
  const auto option = std::ranges::find_if(reading_options(), [&](const ReadingOption& row) { return row.key == key; });
  return fmt::format("add {} {}", option->flag, shown);
}

std::string Source::quote_cell(std::string_view cell) const {
  return show_values ? excerpt(cell) : "another kind of value";
}

std::string expand_date(std::string path, const Zone& zone, std::optional<Timestamp> time) {
  path = replace_all(path, "{date}", "{date:%Y-%m-%d}");
  for (std::size_t start = 0; (start = path.find("{date:", start)) != std::string::npos;) {
    const std::size_t end = path.find('}', start);
    if (end == std::string::npos) break;
    std::string date = zone.format(time.value_or(clock_now()), path.substr(start + 6, end - start - 6));
    if (!time) std::ranges::replace_if(date, is_word, '?');
    path.replace(start, end + 1 - start, date);
    start += date.size();
  }
  return path;
}

Source dated(Source source, const Zone& zone, std::optional<Timestamp> time) {
  if (!time && contains(source.table + source.query, "{date"))
    throw UsageError{
        {}, "with {date} in it, the table or query is that of one night", "name all nights with --table or --query"};
  for (std::string* text : {&source.path, &source.table, &source.query}) *text = expand_date(*text, zone, time);
  return source;
}

void check_source(const Source& source, const Location& where) {
  const bool has_rows = !source.table.empty() || !source.query.empty();
  if (vendor_of(source.path, where) == Vendor::sqlite && !has_rows && !is_database(source.location())) return;
  if (!has_rows)
    throw UsageError{where, "the source is a database, and needs a table or a query", source.advice("table", "NAME")};
  if (source.incremental) throw UsageError{where, "incremental is for a source of many files", "leave it out"};
}

Source parse_source(const Setting& setting) {
  const std::string folder = folder_of(setting.where().file);
  Source source{.folder = folder, .suite_folder = folder, .in_suite = true};
  if (!setting.node().is_map()) {
    source.path = setting.text();
    return source;
  }
  Names keys{"path", "url", "incremental"};
  for (const ReadingOption& option : reading_options()) keys.emplace_back(option.key);
  if (setting["null"].given()) setting["null"].fail("unknown key 'null' in source", "did you mean 'null_values'?");
  setting.allow_only(keys);
  apply_reading_options(source, setting);
  if (setting["path"].given() && setting["url"].given()) setting["url"].fail("a source has a path or a url, not both");
  source.path = setting[setting["url"].given() ? "url" : "path"].text();
  if (setting["incremental"].given()) source.incremental = setting["incremental"].flag();
  return source;
}

void apply_reading_options(Source& source, const Setting& mapping) {
  Mistakes mistakes;
  const auto read = [&](const char* key, const auto& apply) {
    if (mapping[key].given()) mistakes.attempt([&] { apply(mapping[key]); });
  };
  read("delimiter", [&](const Setting& value) { source.delimiter = read_delimiter(value); });
  read("decimal", [&](const Setting& value) {
    if (value.text() != "." && value.text() != ",") value.fail("the decimal mark is '.' or ','");
    source.decimal = value.text()[0];
  });
  read("encoding", [&](const Setting& value) { source.encoding = read_encoding(value); });
  read("skip", [&](const Setting& value) { source.skip = value.count(0, 10'000); });
  read("null_values", [&](const Setting& value) {
    for (const Setting& word : value.items()) {
      if (word.node().is_null()) word.fail("YAML reads a bare NULL as nothing", "put quotes around it");
    }
    source.null_values = value.texts();
  });
  read("date_format", [&](const Setting& value) {
    source.date_format = value.text();
    if (!contains(source.date_format, "%")) value.fail("a date format uses strptime's codes", "write it like %d/%m/%Y");
    if (contains(source.date_format, "%Z"))
      value.fail("a zone's abbreviation is ambiguous",
                 "write it out in the format, and give the zone as the time zone");
  });
  read("text_columns", [&](const Setting& value) { source.text_columns = value.texts(); });
  read("totals", [&](const Setting& value) {
    source.totals = value.choice({"keep", "drop"}) == "keep" ? Totals::keep : Totals::drop;
  });
  read("quoting", [&](const Setting& value) {
    const std::string style = value.choice({"doubled", "backslash", "none"});
    source.quoting = style == "none" ? Quoting::none : style == "backslash" ? Quoting::backslash : Quoting::doubled;
  });
  read("table", [&](const Setting& value) {
    source.table = value.text();
    source.query.clear();
  });
  read("query", [&](const Setting& value) {
    if (mapping["table"].given()) value.fail("a source has a table or a query, not both");
    source.query = value.text();
    source.table.clear();
  });
  read("compute", [&](const Setting& value) {
    source.computes_locally = value.choice({"remote", "local"}) == "local";
  });
  mistakes.raise();
}

}  // namespace tidemark
