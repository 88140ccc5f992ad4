#include "data/place/table_set.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "base/address.hpp"
#include "base/date_pattern.hpp"
#include "data/database/catalog.hpp"
#include "data/lake/places.hpp"
#include "data/place/database_origin.hpp"
#include "data/place/dated_files.hpp"
#include "data/workbook/sheet.hpp"

namespace tidemark {
namespace {

/// Nothing for what is no data, such as a README or the suite itself.
std::optional<std::string> table_name_of(const FolderEntry& entry) {
  if (entry.name.find_first_of("._") == 0 || entry.name.starts_with("~$")) return std::nullopt;
  if (entry.is_folder) return entry.name;
  for (const char* format : {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx"}) {
    for (const char* packing : {"", ".gz", ".zst"}) {
      if (const std::string ending = std::string{format} + packing; lower(entry.name).ends_with(ending))
        return entry.name.substr(0, entry.name.size() - ending.size());
    }
  }
  return std::nullopt;
}

/// By their tables' names. Two that would share one keep their endings.
std::map<std::string, std::string> entries_of_tables(Engine& engine, const std::string& folder) {
  Storage& storage = engine.storage_of(folder);
  if (!storage.is_folder(folder)) throw Error{{folder}, "there is no such folder or database", "check the path"};
  std::map<std::string, Names> by_name;
  for (const FolderEntry& entry : storage.entries(folder)) {
    if (const std::optional<std::string> name = table_name_of(entry)) by_name[*name].push_back(entry.name);
  }
  std::map<std::string, std::string> entries;
  for (const auto& [name, alike] : by_name) {
    for (const std::string& entry : alike) entries[alike.size() == 1 ? name : entry] = entry;
  }
  return entries;
}

/// A hidden one counts only where it is named.
std::map<std::string, std::string> entries_of_sheets(Engine& engine, const std::string& book, const Names& patterns) {
  Storage& storage = engine.storage_of(book);
  if (!storage.find(book)) throw Error{{book}, "there is no such file", "check the path"};
  ScratchFolder scratch;
  std::map<std::string, std::string> entries;
  for (const auto& [name, is_hidden] : list_sheets(storage.fetch({book}, scratch)[0], book)) {
    if (!is_hidden || std::ranges::count(patterns, lower(name), lower) > 0) entries[name] = name;
  }
  return entries;
}

}  // namespace

bool matches_table(const std::string& pattern, const std::string& table) {
  return lower(pattern) == lower(table) || ::fnmatch(lower(pattern).c_str(), lower(table).c_str(), FNM_NOESCAPE) == 0;
}

bool TableSet::is_folder() const { return !is_database(home.address()); }

bool TableSet::is_workbook() const {
  return lower(home.path).ends_with(".xlsx") || lower(home.path).ends_with(".xlsm");
}

bool TableSet::admits(const std::string& table) const {
  const auto matches = [&](const std::string& pattern) { return matches_table(pattern, table); };
  if (!picked.empty() && !matches(picked)) return false;
  return std::ranges::any_of(patterns, matches) && std::ranges::none_of(excluded, matches);
}

Source TableSet::source_of(const std::string& entry) const {
  WrittenSource one = home;
  one.rest.inherits_reading = true;
  if (is_workbook()) {
    one.rest.reading.sheet = entry;
  } else if (is_folder()) {
    one.path = path_below(home.path, has_date(home.path) || is_object_url(home.path) ? escape_glob(entry) : entry);
  } else {
    one.table = entry;
  }
  return one.locate({});
}

std::optional<Timestamp> TableSet::newest_time(Engine& engine) const {
  return has_date(home.path) ? std::optional{file_dates(engine, {home.path, home.folder}).back()} : std::nullopt;
}

std::vector<CatalogEntry> TableSet::catalog(Engine& engine, std::optional<Timestamp> time) const {
  if (!is_folder())
    return list_tables(*open_source_database(engine, *dated(source_of("*"), engine.zone(), time).database()));
  std::vector<CatalogEntry> entries;
  for (const auto& [name, source] : TableSet{home}.find(engine, time)) entries.push_back({name});
  return entries;
}

std::map<std::string, Source> TableSet::find(Engine& engine, std::optional<Timestamp> time) const {
  std::map<std::string, std::string> entries;
  if (is_folder()) {
    const bool is_for_all = !time && has_date(home.path);
    for (const Timestamp night :
         is_for_all ? file_dates(engine, {home.path, home.folder}) : std::vector{time.value_or(Timestamp{})}) {
      const std::string place = Files{fill_date(home.path, engine.zone(), night), home.folder}.location();
      entries.merge(is_workbook() ? entries_of_sheets(engine, place, patterns) : entries_of_tables(engine, place));
    }
  } else {
    // A view may be a costly query, so it is measured only where it is named.
    for (const CatalogEntry& entry : catalog(engine, time)) {
      if (!entry.is_view || std::ranges::count(patterns, lower(entry.name), lower) > 0)
        entries[entry.name] = entry.name;
    }
  }
  std::map<std::string, Source> tables;
  for (const auto& [name, entry] : entries) {
    if (admits(name)) tables.emplace(name, source_of(entry));
  }
  return tables;
}

}  // namespace tidemark
