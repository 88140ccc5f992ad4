#include "data/database/catalog.hpp"
#include <algorithm>

namespace tidemark {
namespace {

/// Whether the database would read it in capitals, were it written without quotes.
bool is_folded(const Driver& driver, std::string_view part) {
  return driver.folds_to_upper_case && std::ranges::all_of(part, is_word) && upper(part) != part;
}

std::string written_part(const Database& database, const std::string& part) {
  return contains(part, ".") || is_folded(database.driver(), part) ? "\"" + part + "\"" : part;
}

std::string entry_name(const Database& database, const std::string& schema, const std::string& table) {
  const std::string name = database.driver().has_schemas ? written_part(database, table) : table;
  return schema.empty() ? name : written_part(database, schema) + "." + name;
}

}  // namespace

std::vector<CatalogEntry> list_tables(Database& database) {
  const Names of_repository{"tidemark_format", "tidemark_series",   "tidemark_series_tags",
                            "tidemark_points", "tidemark_verdicts", "tidemark_records"};
  std::vector<CatalogEntry> entries;
  database.run(database.driver().list_tables, ValueRow{}, [&](ValueRow row) {
    const auto text = [&](std::size_t column) { return std::string{std::get<std::string_view>(row[column])}; };
    if (is_one_of(text(1), of_repository)) return;
    entries.push_back({entry_name(database, text(0), text(1)), text(2) == "VIEW"});
  });
  return entries;
}

FactsByTable declared_keys(Database& database) {
  FactsByTable tables;
  if (database.driver().list_keys == nullptr) return tables;
  database.run(database.driver().list_keys, ValueRow{}, [&](ValueRow row) {
    TableFacts& facts = tables[entry_name(database, text_of(row[0]), text_of(row[1]))];
    if (text_of(row[4]).empty()) return facts.key.push_back(text_of(row[2]));
    facts.references[text_of(row[2])] = {entry_name(database, text_of(row[3]), text_of(row[4])), text_of(row[5])};
  });
  return tables;
}

std::string quoted_table(const Driver& driver, const std::string& name) {
  if (!driver.has_schemas) return driver.quoted(name);
  Names parts;
  for (std::string_view rest = name;;) {
    const std::size_t closing = rest.starts_with('"') ? rest.find('"', 1) : std::string_view::npos;
    const std::size_t dot = rest.find('.', closing == std::string_view::npos ? 0 : closing);
    const std::string_view part = rest.substr(0, dot);
    const bool is_quoted = closing + 1 == part.size() && !part.empty();
    parts.push_back(driver.quoted(
        is_folded(driver, part) ? upper(part) : std::string{is_quoted ? part.substr(1, closing - 1) : part}));
    if (dot == std::string_view::npos) return join(parts, ".");
    rest.remove_prefix(dot + 1);
  }
}

}  // namespace tidemark
