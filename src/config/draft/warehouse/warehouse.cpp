#include "config/draft/warehouse/warehouse.hpp"

#include <algorithm>

#include "data/database/catalog.hpp"
#include "data/dataset/binder.hpp"
#include "data/place/database_origin.hpp"

namespace tidemark {
namespace {

FactsByTable catalog_of(Engine& engine, const TableSet& set) {
  if (set.is_folder()) return {};
  const Source any = set.source_of("*");
  return declared_keys(*open_source_database(engine, *any.database()));
}

/// A foreign key may name a table that is not there or, in SQLite, one in another case.
void keep_sound_references(SurveyedTables& tables) {
  for (SurveyedTable& table : tables) {
    for (auto& [column, key] : std::exchange(table.facts.references, {})) {
      const auto parent =
          std::ranges::find(tables, lower(key.table), [](const SurveyedTable& one) { return lower(one.name); });
      if (parent != tables.end() && parent->survey.column(key.column) != nullptr)
        table.facts.references[column] = {parent->name, key.column};
    }
  }
}

}  // namespace

Warehouse survey_warehouse(Engine& engine, const TableSet& set, const std::string& time_column, const Lineage& stated,
                           Timestamp now) {
  Warehouse found;
  FactsByTable declared = catalog_of(engine, set);
  const std::optional<Timestamp> night = set.newest_time(engine);
  for (const auto& [name, of_any_night] : set.find(engine, night)) {
    try {
      Dataset data{engine, dated(of_any_night, engine.zone(), night)};
      try {
        SurveyedTable table{name, data.source(), survey_table(data), declared[name]};
        find_row_keys(table, data);
        found.tables.push_back(std::move(table));
      } catch (const QueryError& failure) {
        throw explain_failure(failure, data, {});
      }
    } catch (const Error& problem) {
      found.unreadable.emplace(name, problem);
    }
  }
  keep_sound_references(found.tables);
  // Dated folders are cut into nights already.
  if (!night) find_time_columns(found.tables, time_column, engine.zone().wall(now).time_since_epoch() / k_day);
  const Echoes echoes = find_echoes(found.tables);
  find_references(found.tables, echoes, stated,
                  [&](const SurveyedTable& table, const std::string& column, const std::set<std::string>& labels) {
                    Dataset data{engine, table.source};
                    return labels_found(data, column, labels);
                  });
  find_inputs(found.tables, echoes);
  return found;
}

std::string kind_in_words(const SurveyedTable& table) {
  const TableFacts& facts = table.facts;
  std::string words = counted(static_cast<std::size_t>(table.survey.rows), "row");
  words += facts.time_column.empty() ? ", judged as a whole" : ", judged day by day";
  if (!facts.updated_column.empty()) words += ", updated in place";
  if (!facts.built_from.empty()) words += ", built from other tables";
  return words + ".";
}

}  // namespace tidemark
