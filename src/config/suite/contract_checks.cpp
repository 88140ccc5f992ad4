#include "config/suite/contract_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "config/odcs/terms.hpp"

namespace tidemark {
namespace {

Names tables_of_contract(const odcs::Contract& contract) {
  Names tables;
  std::ranges::transform(contract.objects(), std::back_inserter(tables), odcs::physical_name);
  return tables;
}

/// The only one, or the first that one of the words names.
Setting object_meant(const odcs::Contract& contract, const Names& words, const char* hint) {
  const std::vector<Setting> objects = contract.objects();
  for (const std::string& word : words) {
    const auto found = std::ranges::find_if(objects, [&](const Setting& one) { return odcs::is_called(one, word); });
    if (found != objects.end()) return *found;
  }
  if (objects.size() != 1)
    contract.root()["schema"].fail("the contract has several tables, and the source is one: " +
                                       printable(join(tables_of_contract(contract), ", ")),
                                   hint);
  return objects[0];
}

Check check_of_term(const odcs::Term& term, const Suite& suite) {
  Leaf leaf{.where = term.where, .metric = term.metric, .passes_without_rows = term.holds_without_rows};
  for (const Expectation& expectation : term.expectations) leaf.tests.emplace_back(ExpectTest{expectation});
  // A column that is missing, or is of another type, breaks the contract. A query or a parent that fails is an error.
  if (!term.metric.columns().empty() && !term.metric.is("foreign_key")) leaf.without_value = WithoutValue::is_outvoted;
  return {.name = term.name,
          .is_named = true,
          .condition = {std::move(leaf)},
          .level = term.only_warns ? Status::warn : Status::fail,
          .examples = suite.examples,
          .description = term.description,
          .is_of_whole_table = true};
}

/// Whether a foreign key of the suite's data can be held against that table.
bool has_parent(const Suite& suite, const odcs::Contract& contract, const std::string& table) {
  if (!suite.source || suite.source->database() != nullptr || suite.source->reference(table) != nullptr) return true;
  return suite.tables && is_one_of(table, tables_of_contract(contract));
}

}  // namespace

Node suite_of_contract(const odcs::Contract& contract, SuiteOverrides& overrides) {
  const Names tables = tables_of_contract(contract);
  if (tables.empty()) contract.root()["schema"].fail("the contract's schema has no table to check");
  Node suite = Node::Map{{"name", contract.name()}};
  if (!contract.owner().empty()) suite.entry("owner") = contract.owner();
  const std::string own_place = contract.place();
  WrittenSource place;
  overrides.source.empty() ? place.move_to(own_place, folder_of(contract.root().where().file))
                           : place.move_to(overrides.source);
  const bool is_in_database = is_database(place.address());
  std::error_code ignored;
  const bool is_one_file = !is_in_database && !TableSet{place}.is_workbook() &&
                           (place.address().is(Address::Kind::input) || is_glob(place.path) ||
                            std::filesystem::is_regular_file(place.address().text(), ignored));
  // The path that --source replaces must not differ from night to night.
  Node source = Node::Map{{"url", own_place.empty() ? "." : own_place}};
  if (tables.size() > 1 && !is_one_file) {
    for (const std::string& table : tables) source.entry("tables").push(escape_glob(table));
  } else {
    const Node picked = overrides.reading["table"];
    const Setting object =
        object_meant(contract, {picked.is_text() ? picked.text() : "", split(file_stem(place.path), '.')[0]},
                     "add --table NAME, or name a database or a folder of tables");
    suite.entry("dataset") = odcs::physical_name(object);
    if (is_in_database) source.entry("table") = odcs::physical_name(object);
    if (!is_in_database && picked.is_text()) overrides.reading.erase("table");
  }
  suite.entry("source") = source;
  return suite;
}

void add_contract_checks(const odcs::Contract& contract, const SuiteOverrides& overrides, Suite& suite) {
  const DatabaseRows* rows = suite.source ? suite.source->database() : nullptr;
  const Names own_names{suite.tags.contains(k_table_tag) ? suite.tags.at(k_table_tag) : "",
                        rows != nullptr ? rows->table : "", suite.name};
  Mistakes mistakes;
  for (const Setting& object : suite.tables
                                   ? contract.objects()
                                   : std::vector{object_meant(contract, own_names, "name it as the suite's dataset")}) {
    mistakes.attempt([&] {
      odcs::Terms terms = odcs::terms_of({contract, object, rows != nullptr && rows->query.empty()});
      std::map<std::string, int> uses;
      for (const odcs::Term& term : terms.found) {
        if (const Node& parent = term.metric.option("references");
            parent.is_text() && !has_parent(suite, contract, parent.text())) {
          terms.not_run.emplace_back(term.where, "not run: " + printable(term.name) + ": there is no such table here",
                                     "add --reference " + parent.text() + "=DATA");
          continue;
        }
        Check& check = suite.checks.emplace_back(check_of_term(term, suite));
        if (++uses[term.name] > 1) check.name += fmt::format(" ({})", uses[term.name]);
        if (suite.tables) check.tables = {escape_glob(odcs::physical_name(object))};
        if (overrides.check_sql && term.metric.is("custom_sql") && !suite.needs_source)
          overrides.check_sql(*check.condition.leaf(), suite);
      }
      for (const Error& note : terms.not_run) {
        const auto is_same = [&](const Error& known) { return full_message(known) == full_message(note); };
        if (std::ranges::none_of(suite.warnings, is_same)) suite.warnings.push_back(note);
      }
    });
  }
  mistakes.raise();
}

}  // namespace tidemark
