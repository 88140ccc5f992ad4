#include "data/place/written_source.hpp"

#include "base/address.hpp"
#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "base/yaml.hpp"
#include "data/database/adbc.hpp"
#include "data/database/drivers.hpp"
#include "data/files/plain_file.hpp"
#include "data/storage/s3_client.hpp"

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

void require_sound_url(const Address& url, bool picks_rows, const Location& where) {
  if (picks_rows)
    throw UsageError{where, "a table or a query is of a database, and this URL names files",
                     "download a SQLite file first"};
  try {
    if (url.is(Address::Kind::object)) (void)ObjectName::parse(url.text());
  } catch (const Error& problem) {
    throw UsageError{where, problem.what(), problem.hint};
  }
}

}  // namespace

WrittenSource WrittenSource::parse(const Setting& setting, const Names& further_keys) {
  const std::string folder = folder_of(setting.where().file);
  WrittenSource source{.folder = folder, .rest = {.suite_folder = folder, .in_suite = true}};
  if (!setting.node().is_map()) {
    source.move_to(setting.text(), folder);
    return source;
  }
  Names keys{"path", "url", "adbc", "dialect", "incremental"};
  keys.insert(keys.end(), further_keys.begin(), further_keys.end());
  for (const ReadingOption& option : reading_options()) keys.emplace_back(option.key);
  if (setting["null"].given()) setting["null"].fail("unknown key 'null' in source", "did you mean 'null_values'?");
  setting.allow_only(keys);
  source.apply(setting);
  if (setting["path"].given() && setting["url"].given()) setting["url"].fail("a source has a path or a url, not both");
  if (setting["adbc"].given()) {
    if (setting["path"].given() || setting["url"].given())
      setting["adbc"].fail("a source has adbc or a url, not both", "put the URI under adbc's options");
    source.connector = adbc_connector(AdbcSettings::parse(setting));
    source.path = source.address().text();
  } else {
    if (setting["dialect"].given()) setting["dialect"].fail("'dialect' goes with 'adbc'");
    source.move_to(setting[setting["url"].given() ? "url" : "path"].text(), folder);
  }
  if (setting["incremental"].given()) source.rest.incremental = setting["incremental"].flag();
  return source;
}

void WrittenSource::move_to(std::string new_path, std::string new_folder) {
  path = std::move(new_path);
  folder = std::move(new_folder);
  connector.reset();
  if (const Address file = address(); file.is(Address::Kind::path) && is_connection_file(path))
    connector = adbc_connector(AdbcSettings::load(file.text()));
}

void WrittenSource::apply(const Setting& mapping) {
  ReadingOptions& reading = rest.reading;
  Mistakes mistakes;
  const auto read = [&](const char* key, const auto& apply) {
    if (mapping[key].given()) mistakes.attempt([&] { apply(mapping[key]); });
  };
  read("delimiter", [&](const Setting& value) { reading.delimiter = read_delimiter(value); });
  read("decimal", [&](const Setting& value) {
    if (value.text() != "." && value.text() != ",") value.fail("the decimal mark is '.' or ','");
    reading.decimal = value.text()[0];
  });
  read("encoding", [&](const Setting& value) { reading.encoding = read_encoding(value); });
  read("skip", [&](const Setting& value) { reading.skip = value.count(0, 10'000); });
  read("null_values", [&](const Setting& value) {
    for (const Setting& word : value.items()) {
      if (word.node().is_null()) word.fail("YAML reads a bare NULL as nothing", "put quotes around it");
    }
    reading.null_values = value.texts();
  });
  read("date_format", [&](const Setting& value) {
    reading.date_format = value.text();
    if (!contains(reading.date_format, "%"))
      value.fail("a date format uses strptime's codes", "write it like %d/%m/%Y");
    if (contains(reading.date_format, "%Z"))
      value.fail("a zone's abbreviation is ambiguous",
                 "write it out in the format, and give the zone as the time zone");
  });
  read("text_columns", [&](const Setting& value) { reading.text_columns = value.texts(); });
  read("totals", [&](const Setting& value) {
    reading.totals = value.choice({"keep", "drop"}) == "keep" ? Totals::keep : Totals::drop;
  });
  read("quoting", [&](const Setting& value) {
    const std::string style = value.choice({"doubled", "backslash", "none"});
    reading.quoting = style == "none" ? Quoting::none : style == "backslash" ? Quoting::backslash : Quoting::doubled;
  });
  read("header", [&](const Setting& value) { reading.has_header = value.flag(); });
  read("int96", [&](const Setting& value) { reading.int96_is_local = value.choice({"utc", "local"}) == "local"; });
  read("sheet", [&](const Setting& value) { reading.sheet = value.text(); });
  read("snapshot", [&](const Setting& value) { reading.snapshot = value.text(); });
  read("table", [&](const Setting& value) {
    table = value.text();
    query.clear();
  });
  read("query", [&](const Setting& value) {
    if (mapping["table"].given()) value.fail("a source has a table or a query, not both");
    query = value.text();
    table.clear();
  });
  read("compute", [&](const Setting& value) {
    computes_locally = value.choice({"remote", "local"}) == "local";
    rest.asks_to_compute_there = !computes_locally;
  });
  mistakes.raise();
}

Source WrittenSource::locate(const Location& where) const {
  Source source = rest;
  const Address place = address();
  const Driver& driver = connector                ? connector->driver()
                         : place.is_remote_file() ? sqlite_driver()
                                                  : driver_of(place, where);
  const bool picks_rows = !table.empty() || !query.empty();
  if (place.is_remote_file()) require_sound_url(place, picks_rows, where);
  if (!picks_rows && is_database(place)) throw needs_table(source, where);
  if (picks_rows) {
    source.place = DatabaseRows{place, table, query, driver.can_compute() && !computes_locally, false, connector};
  } else if (place.is(Address::Kind::input)) {
    source.place = StandardInput{};
  } else if (place.is(Address::Kind::web)) {
    source.place = WebFile{path};
  } else {
    source.place = Files{path, folder};
  }
  if (source.incremental && source.files() == nullptr)
    throw UsageError{where, "incremental is for a source of many files", "leave it out"};
  return source;
}

Node reading_options_node(const std::map<std::string, Names>& options) {
  Node mapping;
  for (const auto& [key, values] : options) {
    if (!values.empty())
      mapping.entry(key) = values.size() == 1 ? Node{values[0]} : Node{Node::List{values.begin(), values.end()}};
  }
  return mapping;
}

std::vector<Reference> references_of(const std::vector<Setting>& mappings, const Tags& flags) {
  std::map<std::string, Source> by_name;
  for (const Setting& mapping : mappings) {
    if (!mapping.node().is_map())
      mapping.fail("'references' gives each dataset a name", "write it like {crm: customers.csv}");
    for (const auto& [name, written] : mapping.node().map()) {
      WrittenSource source = WrittenSource::parse(mapping[name]);
      if (const auto replaced = flags.find(name); replaced != flags.end()) source.move_to(replaced->second);
      by_name[name] = source.locate(mapping[name].where());
    }
  }
  for (const auto& [name, text] : flags) {
    if (by_name.contains(name)) continue;
    const Node written =
        text.starts_with('{') && !text.starts_with("{date") ? parse_flag_value(text, "--reference") : Node{text};
    by_name[name] = WrittenSource::parse({written, "", "--reference"}).locate({"--reference"});
  }
  std::vector<Reference> references;
  for (auto& [name, source] : by_name) {
    if (lower(name) == "data") throw UsageError{{}, "a reference cannot be named 'data', which is the dataset itself"};
    references.push_back({name, std::make_shared<const Source>(std::move(source))});
  }
  return references;
}

UsageError needs_table(const Source& source, const Location& where) {
  return {where, "the source is a database, and needs a table or a query", source.advice("table", "NAME")};
}

Source sibling_of(const Source& source, const std::string& name) {
  const Address address{name, source.suite_folder};
  if (source.database() == nullptr ? is_database(address) : address.is_url()) {
    throw Error{
        {name}, "references cannot name a database", "give it a name under the suite's references, and use that"};
  }
  Source sibling = source;
  sibling.inherits_reading = true;
  sibling.reading.has_header = true;
  sibling.incremental = false;
  sibling.wanted_times.reset();
  sibling.reading.delimiter = 0;
  sibling.reading.skip.reset();
  sibling.reading.sheet.clear();
  sibling.reading.snapshot.clear();
  sibling.reading.text_columns.clear();
  auto* rows = std::get_if<DatabaseRows>(&sibling.place);
  if (rows == nullptr) return WrittenSource{.path = name, .folder = source.suite_folder, .rest = sibling}.locate({});
  rows->table = name;
  rows->query.clear();
  return sibling;
}

}  // namespace tidemark
