#include "night/run/dbt_checks.hpp"

#include "base/files.hpp"
#include "config/draft/dbt.hpp"
#include "config/suite/check_parser.hpp"
#include "data/place/database_origin.hpp"

namespace tidemark {

FromDbt apply_dbt(Suite& suite, Engine& engine, SourcesByTable& tables, const std::set<std::string>& remembered) {
  TableSet set = suite.tables.value();
  set.picked.clear();
  std::vector<CatalogEntry> catalog;
  if (tables.empty()) {
    for (const std::string& table : remembered) catalog.push_back({table});
  } else if (set.is_folder()) {
    for (const auto& [table, source] : tables) catalog.push_back({table});
  } else {
    catalog = list_tables(*open_source_database(engine, *suite.source->database()));
  }
  DbtImport found = import_dbt(suite.dbt, catalog, suite.source->computes_here() ? &engine : nullptr);
  for (const std::string& note : found.left_out) suite.warnings.emplace_back(Location{suite.dbt}, "not run: " + note);

  FromDbt added{std::move(found.facts)};
  for (const CatalogEntry& entry : catalog) {
    if (entry.is_view && set.admits(entry.name) && tables.try_emplace(entry.name, set.source_of(entry.name)).second)
      added.only_tested.insert(entry.name);
  }
  for (auto& [table, checks] : found.checks) {
    if (!set.admits(table)) continue;
    added.tested.insert(table);
    for (Node& check : checks) {
      check.entry("tables") = escape_glob(table);
      check.entry("whole_table") = true;
      suite.checks.push_back(
          parse_check({check, suite.dbt, "a test"}, suite, true, suite.source->show_values ? suite.examples : 0));
    }
  }
  return added;
}

}  // namespace tidemark
