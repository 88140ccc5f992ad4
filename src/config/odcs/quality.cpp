// The entries of a contract's `quality` lists.

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "config/odcs/terms.hpp"
#include "data/database/sql.hpp"

namespace tidemark::odcs {
namespace {

/// A rule cannot be run. The message says why.
struct Unsupported : std::runtime_error {
  using runtime_error::runtime_error;
};

std::vector<Expectation> expectations_of(const Setting& rule) {
  std::vector<Expectation> all;
  for (const auto& [key, sign] : {std::pair{"mustBe", "=="},
                                  {"mustNotBe", "!="},
                                  {"mustBeGreaterThan", ">"},
                                  {"mustBeGreaterOrEqualTo", ">="},
                                  {"mustBeLessThan", "<"},
                                  {"mustBeLessOrEqualTo", "<="}}) {
    if (!rule[key].given()) continue;
    const std::string bound = lower(rule[key].text());
    const Node written = fmt::format("{} {}", sign, bound == "true" ? 1 : bound == "false" ? 0 : rule[key].number());
    all.push_back(Expectation::parse(rule[key].with(written)));
  }
  for (const auto& [key, is_negated] : {std::pair{"mustBeBetween", false}, {"mustNotBeBetween", true}}) {
    if (!rule[key].given()) continue;
    const std::vector<Setting> ends = rule[key].items();
    if (ends.size() != 2 || ends[0].number() > ends[1].number())
      rule[key].fail(fmt::format("{} takes two numbers, the lesser first", key));
    // The standard leaves the ends out.
    all.push_back(
        {fmt::format(fmt::runtime(is_negated ? "<= {} or >= {}" : "> {} and < {}"), ends[0].number(), ends[1].number()),
         ends[0].number(), ends[1].number(), true, is_negated});
  }
  if (all.empty()) throw Unsupported{"it has no operator, such as mustBe"};
  return all;
}

Node::List values_listed(const Setting& list) {
  Node::List values;
  for (const Setting& value : list.items()) {
    if (!value.node().is_null()) values.emplace_back(value.text());
  }
  return values;
}

Node library_metric(const Subject& subject, const Setting& rule, const std::string& name) {
  // Version 3.0 has them beside the rule.
  const auto argument = [&](const char* key) {
    return rule["arguments"].node()[key].is_null() ? rule[key] : rule["arguments"][key];
  };
  Node::Map options{{"percent", rule["unit"].given() && is_one_of(lower(rule["unit"].text()), {"percent", "%"})}};
  if (name == "rowCount") return Node::Map{{"type", "size"}};
  if (name == "duplicateValues" || name == "duplicateCount") {
    Node::List columns;
    for (const std::string& property : argument("properties").texts())
      columns.emplace_back(column_called(subject.object, property).value_or(property));
    if (subject.column.empty() && columns.empty()) throw Unsupported{"it names no properties"};
    if (subject.column.empty()) options.emplace_back("columns", columns);
    return subject.metric("duplicate_values", options);
  }
  if (!is_one_of(name, {"nullValues", "nullCheck", "missingValues", "invalidValues", "validValues"}))
    throw Unsupported{"the standard has no such metric"};
  if (subject.column.empty()) throw Unsupported{"it is a metric of a property"};
  const bool is_of_validity = name.ends_with("alidValues");
  const Node::List values = values_listed(argument(is_of_validity ? "validValues" : "missingValues"));
  if (!values.empty()) options.emplace_back("values", values);
  if (!is_of_validity) return subject.metric("missing_values", options);
  if (values.empty() && !argument("pattern").given()) throw Unsupported{"it has neither validValues nor a pattern"};
  if (argument("pattern").given()) {
    if (!RE2{argument("pattern").text(), RE2::Quiet}.ok())
      throw Unsupported{"patterns are RE2's, which has no look-around and no back-references"};
    options.emplace_back("pattern", argument("pattern").text());
  }
  return subject.metric("invalid_values", options);
}

/// A database reads a plain name in its own case.
std::string name_in_query(const std::string& name, bool is_in_database) {
  return is_in_database && std::ranges::all_of(name, [](char c) { return is_word(c) || c == '.'; }) ? name
                                                                                                    : sql_name(name);
}

Node query_metric(const Subject& subject, const Setting& rule) {
  const std::string table = name_in_query(physical_name(subject.object), subject.is_in_database);
  const std::string column = name_in_query(subject.column, subject.is_in_database);
  std::string query = without_semicolon(rule["query"].text());
  for (const auto& [word, name] : {std::pair{"object", table},
                                   {"table", table},
                                   {"model", table},
                                   {"property", column},
                                   {"column", column},
                                   {"field", column}}) {
    for (const char* form : {"${{{}}}", "\"{{{}}}\"", "{{{}}}"})
      query = replace_all(query, fmt::format(fmt::runtime(form), word), name);
  }
  if (subject.is_in_database) return Node::Map{{"type", "source_sql"}, {"query", query}};
  if (lower(table) != "\"data\"")
    query = fmt::format("WITH {} AS (SELECT * FROM data) SELECT * FROM {}", table, sql_fragment(query));
  return Node::Map{{"type", "custom_sql"}, {"expression", query}};
}

void add_quality_rule(const Subject& subject, const Setting& rule, Terms& terms) {
  const auto text = [&](const char* key) { return rule[key].node().is_null() ? "" : rule[key].text(); };
  const std::string metric = text("metric").empty() ? text("rule") : text("metric");
  const std::string type = !text("type").empty()   ? text("type")
                           : rule["query"].given() ? "sql"
                           : metric.empty()        ? "text"
                                                   : "library";
  std::string name = !text("name").empty() ? text("name")
                     : !text("id").empty() ? text("id")
                     : type == "library"   ? metric
                                           : type;
  if (!subject.column.empty()) name = subject.column + ": " + name;
  try {
    if (type == "custom") throw Unsupported{"it is for the engine " + excerpt(text("engine"))};
    if (type != "library" && type != "sql") throw Unsupported{"it is only described in words"};
    const Node measured = type == "sql" ? query_metric(subject, rule) : library_metric(subject, rule, metric);
    // Those of version 3.0 need no operator.
    const bool allows_none =
        is_one_of(metric, {"validValues", "nullCheck"}) &&
        std::ranges::none_of(rule.node().map(), [](const auto& key) { return key.first.starts_with("must"); });
    std::vector<Expectation> expectations = allows_none ? std::vector{Expectation{"0", 0, 0}} : expectations_of(rule);
    Term& term = terms.add(rule, name, measured);
    term.expectations = std::move(expectations);
    term.only_warns = is_one_of(lower(text("severity")), {"info", "warn", "warning"});
    term.description = text("description");
  } catch (const Unsupported& reason) {
    terms.leave_out(rule, name, reason.what());
  }
}

}  // namespace

void add_quality_rules(const Subject& subject, const Setting& rules, Terms& terms) {
  for (const Setting& rule : Contract::listed(rules)) add_quality_rule(subject, rule, terms);
}

}  // namespace tidemark::odcs
