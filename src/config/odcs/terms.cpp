#include "config/odcs/terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/mistakes.hpp"
#include "data/database/sql.hpp"

namespace tidemark::odcs {
namespace {

struct ColumnReference {
  std::string table;
  std::string column;
};

/// Of `orders.id`, or `schema/orders/properties/id`. What the contract does not describe is called as it is written.
std::optional<ColumnReference> resolve_reference(const Contract& contract, const std::string& written) {
  Names parts = split(written, contains(written, "/") ? '/' : '.');
  std::erase(parts, "");
  if (parts.size() == 4 && parts[0] == "schema" && parts[2] == "properties") parts = {parts[1], parts[3]};
  if (parts.size() != 2 || contains(written, "#")) return std::nullopt;
  for (const Setting& object : contract.objects()) {
    if (is_called(object, parts[0]))
      return {{physical_name(object), column_called(object, parts[1]).value_or(parts[1])}};
  }
  return {{parts[0], parts[1]}};
}

void add_relationships(const Subject& subject, const Setting& relationships, Terms& terms) {
  for (const Setting& relationship : Contract::listed(relationships)) {
    const std::string name = "relationship to " + join(relationship["to"].texts(), ", ");
    Node::List own;
    Node::List theirs;
    std::string parent;
    bool is_sound = !relationship["type"].given() || relationship["type"].text() == "foreignKey";
    if (!subject.column.empty()) own.emplace_back(subject.column);
    for (const std::string& written : subject.column.empty() ? relationship["from"].texts() : Names{}) {
      const auto from = resolve_reference(subject.contract, written);
      is_sound = is_sound && from && from->table == physical_name(subject.object);
      if (from) own.emplace_back(from->column);
    }
    for (const std::string& written : relationship["to"].texts()) {
      const auto to = resolve_reference(subject.contract, written);
      is_sound = is_sound && to && (parent.empty() || parent == to->table);
      if (to) std::tie(parent, theirs.emplace_back()) = std::pair{to->table, to->column};
    }
    if (!is_sound || own.empty()) {
      terms.leave_out(relationship, name, "it is no foreign key between plain properties of this contract");
      continue;
    }
    terms.add(relationship, (subject.column.empty() ? "" : subject.column + ": ") + name,
              Node::Map{{"type", "foreign_key"}, {"columns", own}, {"references", parent}, {"key", theirs}}, "1");
  }
}

void add_properties(const Subject& parent, const Setting& properties, Terms& terms, Mistakes& mistakes) {
  for (const Setting& property : Contract::listed(properties)) {
    mistakes.attempt([&] {
      if (property["semanticType"].node() == "measure") return;  // It is computed, and no column.
      Subject own = parent;
      own.column = (parent.column.empty() ? "" : parent.column + ".") + physical_name(property);
      if (!parent.column.empty()) own.where = sql_name(parent.column) + " IS NOT NULL";
      add_constraints(own, property, terms);
      add_relationships(own, property["relationships"], terms);
      add_quality_rules(own, property["quality"], terms);
      add_properties(own, property["properties"], terms, mistakes);
    });
  }
}

void add_primary_key(const Subject& table, Terms& terms) {
  std::multimap<double, std::string> parts;
  for (const Setting& property : Contract::listed(table.object["properties"])) {
    if (property["primaryKey"].given() && property["primaryKey"].flag())
      parts.emplace(property["primaryKeyPosition"].given() ? property["primaryKeyPosition"].number() : 0,
                    physical_name(property));
  }
  Node::List columns;
  for (const auto& [position, column] : parts) columns.emplace_back(column);
  if (!columns.empty())
    terms.add(table.object, "primary key", Node::Map{{"type", "primary_key"}, {"columns", columns}}, "1");
}

std::optional<double> seconds_in(const std::string& unit) {
  constexpr double k_seconds_a_day = 86'400;
  const std::vector<std::pair<Names, double>> units{
      {{"s", "sec", "second", "seconds"}, 1},        {{"min", "minute", "minutes"}, 60},
      {{"h", "hr", "hour", "hours"}, 3'600},         {{"d", "day", "days"}, k_seconds_a_day},
      {{"w", "week", "weeks"}, 7 * k_seconds_a_day}, {{"y", "yr", "year", "years"}, 365 * k_seconds_a_day}};
  for (const auto& [words, seconds] : units) {
    if (is_one_of(lower(unit), words)) return seconds;
  }
  return std::nullopt;
}

/// Those that the agreement is about. Without an element they are the first that each table is partitioned by.
std::vector<ColumnReference> elements_of(const Setting& agreement, const Contract& contract) {
  const Setting element = agreement["element"].given() ? agreement["element"] : contract.root()["slaDefaultElement"];
  std::vector<ColumnReference> found;
  for (const Setting& object : contract.objects()) {
    for (const std::string& written : element.given() ? split(element.text(), ',') : Names{}) {
      const std::string name{trim(written)};
      const auto whole = resolve_reference(contract, name);
      if (whole && whole->table == physical_name(object)) found.push_back(*whole);
      if (const auto column = column_called(object, name)) found.push_back({physical_name(object), *column});
    }
    for (const Setting& property : element.given() ? std::vector<Setting>{} : Contract::listed(object["properties"])) {
      if (property["partitionKeyPosition"].given() && property["partitionKeyPosition"].number() == 1)
        found.push_back({physical_name(object), physical_name(property)});
    }
  }
  return found;
}

void add_latency(const Subject& table, Terms& terms) {
  for (const Setting& agreement : Contract::listed(table.contract.root()["slaProperties"])) {
    if (!is_one_of(lower(agreement["property"].text()), {"latency", "ly", "freshness"})) continue;
    const std::optional<double> unit = seconds_in(agreement["unit"].given() ? agreement["unit"].text() : "");
    const std::optional<double> value = parse_number(agreement["value"].text());
    const std::vector<ColumnReference> elements = elements_of(agreement, table.contract);
    if (!unit || !value || elements.empty()) {
      terms.leave_out(agreement, "latency",
                      elements.empty() ? "its element is no property of the schema"
                                       : "it needs a number, and a unit such as min, h or d");
      continue;
    }
    for (const ColumnReference& element : elements) {
      if (element.table != physical_name(table.object)) continue;
      terms
          .add(agreement, element.column + ": latency", Node::Map{{"type", "freshness"}, {"column", element.column}},
               "<= " + format_duration(Millis{std::llround(std::min(*value * *unit, 1e12) * 1000)}))
          .holds_without_rows = false;
    }
  }
}

}  // namespace

Term& Terms::add(const Setting& at, std::string name, const Node& metric, const std::string& expect) {
  Term term{at.where(), std::move(name), Metric::parse(at.with(metric))};
  if (!expect.empty()) term.expectations.push_back(Expectation::parse(at.with(Node{expect}), true));
  return found.emplace_back(std::move(term));
}

void Terms::leave_out(const Setting& at, const std::string& what, const std::string& why) {
  not_run.emplace_back(at.where(), fmt::format("not run: {}: {}", printable(what), why));
}

Node Subject::metric(const std::string& type, Node::Map options) const {
  options.emplace_back("type", type);
  if (!column.empty()) options.emplace_back("column", column);
  if (!where.empty()) options.emplace_back("where", where);
  return options;
}

std::optional<std::string> column_called(const Setting& object, const std::string& name) {
  for (const Setting& property : Contract::listed(object["properties"])) {
    if (is_called(property, name)) return physical_name(property);
  }
  return std::nullopt;
}

Terms terms_of(const Subject& table) {
  Terms terms;
  Mistakes mistakes;
  add_properties(table, table.object["properties"], terms, mistakes);
  mistakes.attempt([&] { add_primary_key(table, terms); });
  mistakes.attempt([&] { add_relationships(table, table.object["relationships"], terms); });
  mistakes.attempt([&] { add_quality_rules(table, table.object["quality"], terms); });
  mistakes.attempt([&] { add_latency(table, terms); });
  mistakes.raise();
  return terms;
}

}  // namespace tidemark::odcs
