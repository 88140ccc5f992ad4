#include "data/database/catalog.hpp"

namespace tidemark {
namespace {

std::string written_part(const std::string& part) { return contains(part, ".") ? "\"" + part + "\"" : part; }

}  // namespace

std::vector<CatalogEntry> list_tables(Database& database) {
  const Names of_repository{"tidemark_format", "tidemark_series",   "tidemark_series_tags",
                            "tidemark_points", "tidemark_verdicts", "tidemark_records"};
  std::vector<CatalogEntry> entries;
  database.run(database.driver().list_tables, ValueRow{}, [&](ValueRow row) {
    const auto text = [&](std::size_t column) { return std::string{std::get<std::string_view>(row[column])}; };
    if (is_one_of(text(1), of_repository)) return;
    const std::string name = database.driver().has_schemas ? written_part(text(1)) : text(1);
    entries.push_back({text(0).empty() ? name : written_part(text(0)) + "." + name, text(2) == "VIEW"});
  });
  return entries;
}

std::string quoted_table(const Database& database, const std::string& name) {
  if (!database.driver().has_schemas) return database.quoted(name);
  Names parts;
  for (std::string_view rest = name;;) {
    const std::size_t closing = rest.starts_with('"') ? rest.find('"', 1) : std::string_view::npos;
    const std::size_t dot = rest.find('.', closing == std::string_view::npos ? 0 : closing);
    const std::string_view part = rest.substr(0, dot);
    parts.push_back(database.quoted(closing + 1 == part.size() && !part.empty() ? part.substr(1, closing - 1) : part));
    if (dot == std::string_view::npos) return join(parts, ".");
    rest.remove_prefix(dot + 1);
  }
}

}  // namespace tidemark
