#include "config/draft/dbt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/call.hpp"
#include "base/files.hpp"
#include "config/draft/dbt_tests.hpp"
#include "data/database/sql.hpp"
#include "data/engine/sql_tokens.hpp"
#include "logic/model/metric.hpp"

namespace tidemark {
namespace {

/// A test cannot be carried over. The message says why.
struct LeftOut : std::runtime_error {
  using runtime_error::runtime_error;
};

std::string scalar_text(const Node& node) { return Setting{node, "", "a value"}.text(); }

std::string plain_column(const std::string& written) {
  if (written.empty()) throw LeftOut{"it names no column"};
  const Names tokens = sql_tokens(trim(written));
  if (tokens.size() != 1 || name_in(tokens[0]).empty()) throw LeftOut{"its column is an expression"};
  return name_in(tokens[0]);
}

std::string literal_in(const std::string& sql) {
  if (parse_number(sql)) return sql;
  if (is_one_of(lower(sql), {"true", "false"})) return lower(sql);
  if (!sql.starts_with('\'') || sql_tokens(sql).size() != 1) throw LeftOut{"one of its values is an expression"};
  return replace_all(sql.substr(1, sql.size() - 2), "''", "'");
}

/// What passes a test whose error_if or warn_if that is.
std::string opposite_of(const Node& condition) {
  const std::string written = condition.is_text() ? replace_all(condition.text(), " ", "") : "!=0";
  for (const auto& [sign, opposite] :
       {std::pair{"!=", "="}, {"<>", "="}, {">=", "<"}, {"<=", ">"}, {">", "<="}, {"<", ">="}, {"=", "!="}}) {
    const std::string bound = written.starts_with(sign) ? written.substr(std::string_view{sign}.size()) : "";
    if (parse_number(bound)) return fmt::format("{} {}", opposite, bound);
  }
  throw LeftOut{"its error_if or warn_if is no comparison with a number"};
}

bool only_warns(const DbtTest& test) {
  const std::string severity =
      test.arguments["severity"].is_text() ? lower(test.arguments["severity"].text()) : "error";
  if (severity != "error" && severity != "warn") throw LeftOut{"its severity is computed"};
  return severity == "warn";
}

/// By the SQL that dbt itself runs.
Node::List compiled_checks(const DbtTest& test) {
  const Node& given = test.arguments;
  const std::string limit = given["limit"].is_number() ? " LIMIT " + exact_number(given["limit"].number()) : "";
  const std::string query = fmt::format("SELECT {} FROM (SELECT * FROM {} AS found{}) AS failing",
                                        given["fail_calc"].is_text() ? given["fail_calc"].text() : "count(*)",
                                        sql_fragment(trim(test.compiled_sql)), limit);
  const auto check = [&](const std::string& name, const char* condition, const char* level) -> Node {
    Node keys = Node::Map{{"name", name},
                          {"metric", Node::Map{{"type", "source_sql"}, {"query", query}}},
                          {"expect", opposite_of(given[condition])}};
    if (level != nullptr) keys.entry("level") = level;
    return keys;
  };
  if (only_warns(test)) return {check(test.name, "warn_if", "warning")};
  Node::List checks{check(test.name, "error_if", nullptr)};
  if (opposite_of(given["warn_if"]) != opposite_of(given["error_if"]))
    checks.push_back(check(test.name + ", early warning", "warn_if", "warning"));
  return checks;
}

class DbtConverter {
 public:
  DbtConverter(const std::vector<CatalogEntry>& tables, Engine* here) : catalog_{tables}, here_{here} {}

  void add(const DbtTest& test) {
    try {
      const Node::List checks = checks_of(test);
      const std::string table = find_table(test.table);
      for (const Node& check : checks) add_check(table, check);
    } catch (const LeftOut& reason) {
      Names place{test.table.name, test.column};
      std::erase(place, "");
      found_.left_out.push_back(
          fmt::format("{}{}{}: {}", test.type, place.empty() ? "" : " on ", join(place, "."), reason.what()));
    }
  }

  void add(const DbtNode& node) {
    try {
      TableFacts& facts = found_.facts[node.is_exposure ? node.relation.name : find_table(node.relation)];
      if (!node.owner.empty()) facts.owner = node.owner;
      for (const DbtRelation& input : node.inputs) facts.built_from.push_back(find_table(input));
    } catch (const LeftOut& reason) {
      found_.left_out.push_back(fmt::format("the lineage of {}: {}", node.relation.name, reason.what()));
    }
  }

  [[nodiscard]] DbtImport found() && { return std::move(found_); }

 private:
  /// As metrics where that can be, since those name their columns and rows.
  [[nodiscard]] Node::List checks_of(const DbtTest& test) const {
    try {
      if (!is_one_of(test.type, {"unique", "not_null", "accepted_values", "relationships", "freshness", "check"}))
        throw LeftOut{test.name.empty() ? "only a manifest has its SQL"
                                        : "dbt has not compiled it; run dbt build or dbt compile"};
      return test.type == "freshness" ? freshness_checks(test) : Node::List{check_of(test)};
    } catch (const LeftOut&) {
      if (test.compiled_sql.empty()) throw;
      return compiled_checks(test);
    }
  }
  /// As the source names it. A schema.yml does not say in which schema a model is built.
  [[nodiscard]] std::string find_table(const DbtRelation& relation) const {
    if (relation.name.empty()) throw LeftOut{"it is about no table of the database"};
    const std::string name = lower(relation.name);
    Names elsewhere;
    for (const std::string& wanted : {lower(relation.schema) + "." + name, name}) {
      for (const CatalogEntry& entry : catalog_) {
        if (lower(entry.name) == wanted) return entry.name;
        if (wanted == name && relation.schema.empty() && lower(entry.name).ends_with("." + name))
          elsewhere.push_back(entry.name);
      }
    }
    if (elsewhere.size() > 1) throw LeftOut{"it could be about " + join(elsewhere, " or ") + "; use manifest.json"};
    // A table that is not built yet fails until it is, as it would in dbt.
    return !elsewhere.empty() ? elsewhere[0] : relation.name;
  }

  [[nodiscard]] std::string metric_text(const std::string& type, const DbtTest& test, const Node& filter,
                                        Node options = Node::Map{}) const {
    options.entry("type") = type;
    if (!test.more_columns.empty()) {
      options.entry("columns").push(plain_column(test.column));
      for (const std::string& column : test.more_columns) options.entry("columns").push(plain_column(column));
    } else if (test.type != "check") {
      options.entry("column") = plain_column(test.column);
    }
    if (filter.is_text()) options.entry("where") = filter;
    std::string text = Metric::parse({options, "", test.type}).text();
    if (contains(text, "{{") || contains(text, "{%")) throw LeftOut{"it has Jinja in it"};
    if (filter.is_text() && here_ != nullptr && here_->syntax_error("SELECT " + sql_fragment(filter.text())))
      throw LeftOut{"its filter is not DuckDB's SQL"};
    return text;
  }

  [[nodiscard]] Node check_of(const DbtTest& test) const {
    const Node& given = test.arguments;
    for (const auto& [key, usual] : {std::pair{"error_if", "!=0"}, {"warn_if", "!=0"}, {"fail_calc", "count(*)"}}) {
      if (given[key].is_text() && replace_all(given[key].text(), " ", "") != usual)
        throw LeftOut{std::string{"it has its own "} + key};
    }
    const Node& where = given["where"];
    Node check = Node::Map{{"metric", {}}};
    if (test.type == "unique") {
      check = Node::Map{{"metric", metric_text("duplicate_row_count", test, where)}, {"expect", 0}};
    } else if (test.type == "not_null") {
      check = Node::Map{{"metric", metric_text("completeness", test, where)}, {"expect", 1}};
    } else if (test.type == "accepted_values") {
      if (!given["values"].is_list() || given["values"].list().empty()) throw LeftOut{"its values are no list"};
      const bool is_sql = !given["quote"].is_null() && lower(scalar_text(given["quote"])) == "false";
      Node::List values;
      for (const Node& value : given["values"].list())
        values.emplace_back(value.is_null() ? "None" : is_sql ? literal_in(scalar_text(value)) : scalar_text(value));
      check.entry("metric") = metric_text("allowed_values", test, where, Node::Map{{"values", values}});
    } else if (test.type == "check") {
      const std::string holds = "coalesce(" + sql_fragment(scalar_text(given["expression"])) + ", true)";
      if (here_ != nullptr && here_->syntax_error("SELECT " + holds))
        throw LeftOut{"its expression is not DuckDB's SQL"};
      check.entry("name") = "check " + scalar_text(given["expression"]);
      check.entry("metric") = metric_text("compliance", test, where, Node::Map{{"predicate", holds}});
      check.entry("expect") = 1;
    } else {
      Node::List key;

      if (given["field"].is_null()) throw LeftOut{"it does not name the columns that it refers to"};
      for (const std::string& field : Setting{given["field"], "", "field"}.texts())
        key.emplace_back(plain_column(field));
      if (key.size() != 1 + test.more_columns.size()) throw LeftOut{"it does not name the columns that it refers to"};
      check.entry("metric") =
          metric_text("foreign_key", test, where, Node::Map{{"references", find_table(test.target)}, {"key", key}});
    }
    // dbt looks for rows that break a test, and so finds no fault in an empty table.
    if (test.type != "unique") check.entry("allow_empty") = true;
    if (only_warns(test)) check.entry("level") = "warning";
    return check;
  }

  [[nodiscard]] Node::List freshness_checks(const DbtTest& test) const {
    Node::List checks;
    for (const std::string key : {"error_after", "warn_after"}) {
      const Node& limit = test.arguments[key];
      if (limit["count"].is_null()) continue;
      const std::string age =
          scalar_text(limit["count"]) + (limit["period"].is_text() ? limit["period"].text().substr(0, 1) : "");
      if (!parse_duration(age)) throw LeftOut{"its " + key + " is no length of time"};
      Node& check =
          checks.emplace_back(Node::Map{{"name", key == "warn_after" ? "freshness, early warning" : "freshness"},
                                        {"metric", metric_text("freshness", test, test.arguments["filter"])},
                                        {"max_age", age}});
      if (key == "warn_after") check.entry("level") = "warning";
    }
    return checks;
  }

  /// Two that differ only in their level would have one name.
  void add_check(const std::string& table, Node check) {
    Node::List& own = found_.checks[table];
    const auto twin = std::ranges::find_if(
        own, [&](const Node& other) { return other["metric"] == check["metric"] && other["name"] == check["name"]; });
    if (twin == own.end()) return own.push_back(std::move(check));
    if (check["level"].is_null()) twin->erase("level");
  }

  const std::vector<CatalogEntry>& catalog_;
  Engine* here_;
  DbtImport found_;
};

}  // namespace

DbtImport import_dbt(const std::string& path, const std::vector<CatalogEntry>& tables, Engine* here) {
  const DbtContents contents = read_dbt(path);
  DbtConverter converter{tables, here};
  for (const DbtTest& test : contents.tests) converter.add(test);
  for (const DbtNode& node : contents.nodes) converter.add(node);
  return std::move(converter).found();
}

SuiteDraft convert_dbt(const std::string& path, const std::vector<CatalogEntry>& tables, const DraftOptions& options,
                       const Zone& zone, Engine* here) {
  const DbtImport found = import_dbt(path, tables, here);
  if (found.checks.empty())
    throw UsageError{{path}, "it has no test that can be carried over", join(found.left_out, "\n")};
  Node::Map source = options.reading.map();
  Node::List names;
  SuiteDraft draft{.left_out = found.left_out};
  for (const auto& [table, checks] : found.checks) {
    names.emplace_back(escape_glob(table));
    for (const Node& check : checks) {
      draft.checks.push_back({check, &check == checks.data() ? printable(table) : ""});
      draft.checks.back().keys.entry("tables") = Node::List{names.back()};
    }
  }
  source.insert(source.begin(), {{"url", options.source_path}, {"tables", names}});
  draft.settings = {
      {"name", "dbt", "dbt's tests, from " + printable(path) + ". Add `- watch: true` to guard every column too."},
      {"source", source}};
  if (zone.name() != "UTC") draft.settings.push_back({"timezone", zone.name()});
  return draft;
}

}  // namespace tidemark
