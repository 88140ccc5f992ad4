#include "data/database/catalog.hpp"

namespace tidemark {
namespace {

/// Each gives the schema or '' for the connection's own, the name, and 'VIEW' or anything else.
const char* listing_sql(Vendor vendor) {
  switch (vendor) {
    case Vendor::postgres:
      // Unlike information_schema, this also has what the user may not read, which must fail and not go unwatched.
      return R"(SELECT CASE WHEN nspname = current_schema() THEN '' ELSE nspname::text END, relname::text,
       CASE WHEN relkind IN ('v', 'f') THEN 'VIEW' ELSE 'TABLE' END
FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'm', 'v', 'f') AND NOT relispartition
  AND nspname <> 'information_schema' AND left(nspname, 3) <> 'pg_')";
    case Vendor::mysql:
      return "SELECT '', table_name, table_type FROM information_schema.tables WHERE table_schema = DATABASE()";
    case Vendor::trino:
      return R"(SELECT CASE WHEN current_schema IS NULL THEN table_schema ELSE '' END, table_name, table_type
FROM information_schema.tables
WHERE table_schema <> 'information_schema' AND (current_schema IS NULL OR table_schema = current_schema))";
    default:
      return "SELECT '', name, upper(type) FROM sqlite_master WHERE type IN ('table', 'view') AND "
             "substr(name, 1, 7) <> 'sqlite_'";
  }
}

std::string written_part(const std::string& part) { return contains(part, ".") ? "\"" + part + "\"" : part; }

}  // namespace

std::vector<CatalogEntry> list_tables(Database& database) {
  const Names of_repository{"tidemark_format", "tidemark_series",   "tidemark_series_tags",
                            "tidemark_points", "tidemark_verdicts", "tidemark_records"};
  std::vector<CatalogEntry> entries;
  database.run(listing_sql(database.vendor()), ValueRow{}, [&](ValueRow row) {
    const auto text = [&](std::size_t column) { return std::string{std::get<std::string_view>(row[column])}; };
    if (is_one_of(text(1), of_repository)) return;
    const std::string name = database.vendor() == Vendor::sqlite ? text(1) : written_part(text(1));
    entries.push_back({text(0).empty() ? name : written_part(text(0)) + "." + name, text(2) == "VIEW"});
  });
  return entries;
}

std::string quoted_table(const Database& database, const std::string& name) {
  if (database.vendor() == Vendor::sqlite) return database.quoted(name);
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
