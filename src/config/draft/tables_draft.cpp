#include "config/draft/tables_draft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/address.hpp"
#include "base/date_pattern.hpp"
#include "base/mistakes.hpp"
#include "config/suite/dated_paths.hpp"
#include "config/suite/per_table.hpp"
#include "data/lake/lake.hpp"
#include "data/lake/places.hpp"
#include "data/place/open_origin.hpp"
#include "data/place/table_set.hpp"
#include "data/storage/storage.hpp"

namespace tidemark {
namespace {

using SourcesByName = std::map<std::string, Source>;

constexpr std::size_t k_tables_compared = 12;
/// To read more rows each night is worth a bound.
constexpr double k_rows_of_a_large_table = 50e6;

/// None if it cannot be read.
std::set<std::string> column_names(Engine& engine, const Source& source) {
  std::set<std::string> names;
  try {
    Names notices;
    const auto origin = open_origin(engine, source, nullptr, notices);
    for (const Origin::Field& field : origin->fields()) names.insert(lower(field.name));
  } catch (const Error&) {
    names.clear();  // Its first night says why.
  }
  return names;
}

std::string before_digits(const std::string& name) { return name.substr(0, name.find_first_of("0123456789")); }

/// Parts that are numbered may gain a column, and are still one table.
bool are_different_tables(Engine& engine, const SourcesByName& entries, std::optional<Timestamp> night) {
  std::string first_name;
  std::set<std::string> first;
  std::size_t compared = 0;
  for (const auto& [name, of_any_night] : entries) {
    if (++compared > k_tables_compared) break;
    const Source source = dated(of_any_night, engine.zone(), night);
    if (lake_format_of(engine, source.location())) return true;
    const std::set<std::string> columns = column_names(engine, source);
    if (first.empty()) std::tie(first_name, first) = std::pair{name, columns};
    const auto shared = static_cast<std::size_t>(
        std::ranges::count_if(columns, [&](const std::string& column) { return first.contains(column); }));
    const bool are_numbered = before_digits(name) == before_digits(first_name);
    if (!columns.empty() && (are_numbered ? 2 * shared <= std::max(columns.size(), first.size()) : columns != first))
      return true;
  }
  return false;
}

Names names_of(const SourcesByName& entries) {
  Names names;
  for (const auto& [name, source] : entries) names.push_back(name);
  return names;
}

std::optional<TableSet> tables_in_folder(Engine& engine, const TableSet& set) {
  const SourcesByName entries = set.find(engine, std::nullopt);
  const Names names = names_of(entries);
  if (entries.empty()) return std::nullopt;
  if (const std::optional<std::string> dated = dated_pattern(names, engine.zone())) {
    const std::string newest = entries.rbegin()->second.location();
    if (has_date(set.home.path) || is_glob(*dated) || !engine.storage_of(newest).is_folder(newest)) return std::nullopt;
    TableSet nights = set;
    nights.home.path = path_below(set.home.path, *dated);
    return tables_in_folder(engine, nights);
  }
  const auto is_partition = [](const std::string& name) { return contains(name, "="); };
  if (entries.size() < 2 || std::ranges::any_of(names, is_partition)) return std::nullopt;
  return are_different_tables(engine, entries, set.newest_time(engine)) ? std::optional{set} : std::nullopt;
}

}  // namespace

std::optional<TableSet> tables_at(Engine& engine, const WrittenSource& source) {
  if (!source.table.empty() || !source.query.empty() || source.address().is(Address::Kind::web)) return std::nullopt;
  const TableSet set{source};
  if (set.is_workbook() && !is_glob(source.path))
    return source.rest.reading.sheet.empty() && set.find(engine, set.newest_time(engine)).size() > 1
               ? std::optional{set}
               : std::nullopt;
  if (!set.is_folder()) {
    const Names names = names_of(set.find(engine, std::nullopt));
    if (names.empty()) throw Error{{without_secrets(source.path)}, "the database has no tables", "check its name"};
    return set;
  }
  const bool is_folder = has_date(source.path) ? source.path.ends_with('}') || source.path.ends_with('/')
                                               : source.locate({}).files() != nullptr && !is_glob(source.path) &&
                                                     engine.storage_of(source.path).is_folder(source.path) &&
                                                     !lake_format_of(engine, source.path);
  return is_folder && !is_glob(source.path) ? tables_in_folder(engine, set) : std::nullopt;
}

SuiteDraft draft_for_tables(const DraftOptions& options, const Warehouse& warehouse, const Zone& zone) {
  Node::List excluded;
  for (const auto& [table, problem] : warehouse.unreadable) excluded.emplace_back(escape_glob(table));
  Node::Map source = options.reading.map();
  source.insert(source.begin(), {{"url", options.source_path}, {"tables", Node::List{"*"}}, {"exclude", excluded}});
  const std::string fixed = options.source_path.substr(0, options.source_path.find("{date"));
  const std::filesystem::path home{fixed.substr(0, fixed.find_last_not_of('/') + 1)};
  const std::string name = home.stem();
  std::vector<SettingDraft> settings{
      {"name", name.empty() || name.starts_with('.') ? "tables" : name,
       "Run it each night with `tidemark verify`. The keys are in `man tidemark-suite`."},
      {"source", source,
       "Each table is a dataset. A new one learns, and one that vanishes fails until it is excluded."},

      {"every", "1d"}};
  if (zone.name() != "UTC") settings.push_back({"timezone", zone.name()});
  SuiteDraft draft{settings,
                   {{Node::Map{{"watch", true}},
                     "The rows and every column, each night against the earlier ones. It needs no thresholds."}}};
  bool is_large = false;
  for (const SurveyedTable& table : warehouse.tables) {
    draft.per_table.push_back({table.name, table_facts_node(table.facts), kind_in_words(table)});
    is_large = is_large || (table.survey.rows > k_rows_of_a_large_table && !table.facts.time_column.empty());
  }
  if (is_large)
    draft.settings.push_back({"lookback", "30d", "Each night reads so much of a table's past, and no more."});
  for (const auto& [table, problem] : warehouse.unreadable)
    draft.left_out.push_back("excluded " + excerpt(table) + ", which cannot be read: " + full_message(problem));
  return draft;
}

}  // namespace tidemark
