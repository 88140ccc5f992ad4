#include "night/run/table_suites.hpp"

#include <algorithm>
#include <utility>

namespace tidemark {

bool is_for_table(const Check& check, const std::string& table) {
  return check.tables.empty() ||
         std::ranges::any_of(check.tables, [&](const std::string& pattern) { return matches_table(pattern, table); });
}

TableSuites::TableSuites(Suite suite, SourcesByTable present, const Tags& renames, const FromDbt& dbt)
    : suite_{std::move(suite)}, present_{std::move(present)}, only_tested_{dbt.only_tested} {
  spell_as_the_source_does(renames);
  for (const auto& [table, known] : dbt.facts) {
    TableFacts& facts = facts_[table];
    if (facts.owner.empty()) facts.owner = known.owner;
    facts.built_from.insert(facts.built_from.end(), known.built_from.begin(), known.built_from.end());
  }
  Lineage lineage;
  lineage.add(facts_);
  suite_.lineage = std::make_shared<const Lineage>(std::move(lineage));
}

void TableSuites::spell_as_the_source_does(const Tags& renames) {
  Names known;
  for (const auto& [table, source] : present_) known.push_back(table);
  std::set<std::string> unknown;
  const auto spelt = [&](const std::string& name) {
    if (present_.contains(name)) return name;
    if (renames.contains(name)) return renames.at(name);
    const auto found = std::ranges::find(known, lower(name), lower);
    if (found == known.end()) unknown.insert(name);
    return found != known.end() ? *found : name;
  };
  for (auto& [table, facts] : std::exchange(suite_.per_table, {})) {
    for (auto& [column, parent] : facts.references) parent.table = spelt(parent.table);
    std::ranges::transform(facts.built_from, facts.built_from.begin(), spelt);
    facts_[spelt(table)] = std::move(facts);
  }
  for (const std::string& name : unknown) {
    const auto excludes_it = [&](const std::string& pattern) { return matches_table(pattern, name); };
    if (!known.empty() && std::ranges::none_of(suite_.tables.value().excluded, excludes_it))
      suite_.warnings.emplace_back(Location{suite_.file},
                                   "per_table names " + excerpt(name) + ", which is none of its tables",
                                   suggest(name, known));
  }
}

Suite TableSuites::of(const std::string& table, Source source) const {
  Suite suite = suite_;
  source.show_values = !suite.source || suite.source->show_values;
  suite.source = std::move(source);
  suite.tags[k_table_tag] = table;
  suite.tables.reset();
  suite.table = table;
  if (const auto own = facts_.find(table); own != facts_.end()) {
    const std::string of_all = std::exchange(suite.facts, own->second).time_column;
    if (suite.facts.time_column.empty()) suite.facts.time_column = of_all;
    if (!suite.facts.time_column.empty()) suite.time_column = suite.facts.time_column;
    if (!suite.facts.owner.empty()) suite.owner = suite.facts.owner;
  }
  for (const auto& [column, parent] : suite.facts.references) {
    if (!present_.contains(parent.table)) continue;
    suite.parents.try_emplace(parent.table, present_.at(parent.table)).first->second.show_values =
        suite.source->show_values;
  }
  std::erase_if(suite.checks, [&](const Check& check) {
    return !is_for_table(check, table) || (check.tables.empty() && only_tested_.contains(table));
  });
  assign_ids(suite.checks, suite.name);
  for (const Check& check : suite.source->database() == nullptr ? suite.checks : std::vector<Check>{}) {
    // Only in a database does a metric find another table by its name alone.
    for (const Leaf* leaf : check.condition.leaves()) {
      const Node& other = leaf->metric.option("references");
      if (other.is_text() && present_.contains(other.text()) && suite.source->reference(other.text()) == nullptr)
        suite.source->references.push_back({other.text(), std::make_shared<const Source>(present_.at(other.text()))});
    }
  }
  for (Check& check : suite.checks) {
    auto* watch = std::get_if<Watch>(&check.condition.form);
    if (watch == nullptr) continue;
    watch->rule.is_one_of_many = true;
    watch->rule.changes_in_place = !suite.facts.updated_column.empty() || !suite.facts.built_from.empty();
  }
  return suite;
}

}  // namespace tidemark
