#include "config/draft/dbt_tests.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/document.hpp"
#include "base/json.hpp"
#include "base/setting.hpp"
#include "config/draft/dbt_graph.hpp"
#include "data/database/sql.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_manifest_limit_mb = 512;

std::string text_or(const Node& node, const std::string& otherwise = {}) {
  return node.is_text() ? node.text() : otherwise;
}

void overlay(Node& onto, const Node& more) {
  if (!more.is_map()) return;
  for (const auto& [key, value] : more.map()) onto.entry(key) = value;
}

bool is_switched_off(const Node& settings) {
  return settings["enabled"] == false || lower(text_or(settings["enabled"])) == "false";
}

/// Empty for a model that has no versions.
std::string version_text(const Node& version) {
  return version.is_number() ? exact_number(version.number()) : text_or(version);
}

std::string versioned(const std::string& model, const std::string& version) {
  return version.empty() ? model : model + "@" + version;
}

/// The model with the tests and columns that one of its versions has.
Node as_of_version(Node model, const Node& version) {
  Node::List columns;
  Node choice;
  for (const Node& column : version["columns"].list())
    column["name"].is_null() ? void(choice = column) : columns.push_back(column);
  const auto names = [](const Node& list, const Node& name) {
    return list.is_list() && std::ranges::count(list.list(), name) > 0;
  };
  for (const Node& column : model["columns"].list()) {
    const Node& name = column["name"];
    const bool is_included =
        (!choice["include"].is_list() || names(choice["include"], name)) && !names(choice["exclude"], name);
    if (is_included && std::ranges::none_of(columns, [&](const Node& own) { return own["name"] == name; }))
      columns.push_back(column);
  }
  model.entry("columns") = std::move(columns);
  if (!version["tests"].is_null() || !version["data_tests"].is_null()) {
    for (const char* key : {"tests", "data_tests"}) model.entry(key) = version[key];
  }
  overlay(model.entry("config"), version["config"]);
  return model;
}

class DbtProject {
 public:
  DbtContents read_schema(const Node& file) && {
    for (const char* kind : {"models", "seeds", "snapshots"}) {
      for (const Node& model : file[kind].list()) add_model(model);
    }
    for (const Node& source : file["sources"].list()) {
      for (const Node& table : source["tables"].list()) add_source(source, table);
    }
    return {resolved()};
  }

  DbtContents read_manifest(const Node& file) && {
    std::map<std::string, DbtRelation> by_id;
    for (const auto& [id, source] : file["sources"].map()) {
      const DbtRelation table{text_or(source["schema"]), text_or(source["identifier"], source["name"].text())};
      by_id[id] = relations_[source["source_name"].text() + "." + source["name"].text()] = table;
      relations_[text_or(source["relation_name"])] = table;
      Node settings = source;
      overlay(settings, source["freshness"].is_map() ? Node{} : source["config"]);
      add_freshness(table, settings);
    }
    for (const auto& [id, node] : file["nodes"].map()) {
      if (!is_one_of(text_or(node["resource_type"]), {"model", "seed", "snapshot"}) ||
          node["config"]["materialized"] == "ephemeral")
        continue;
      by_id[id] = relations_[text_or(node["relation_name"])] = {text_or(node["schema"]),
                                                                text_or(node["alias"], node["name"].text())};
      add_constraints(by_id[id], node);
      relations_[versioned(node["name"].text(), version_text(node["version"]))] = by_id[id];
      if (version_text(node["version"]) == version_text(node["latest_version"]))
        relations_[node["name"].text()] = by_id[id];
    }
    for (const auto& [id, node] : file["nodes"].map()) {
      if (node["resource_type"] == "test") add_compiled_test(node, by_id);
    }
    relations_.erase("");
    return {resolved(), read_dbt_graph(file, by_id)};
  }

 private:
  /// Of ref('orders') or source('shop', 'orders'), wherever that stands in the text.
  [[nodiscard]] DbtRelation relation_in(const std::string& text) const {
    static const RE2 k_call{R"((ref|source)\(\s*['"]([^'"]+)['"](?:\s*,\s*['"]([^'"]+)['"])?)"};
    std::string function;
    std::string first;
    std::string second;
    // A constraint that was compiled has the table's own name.
    if (!RE2::PartialMatch(text, k_call, &function, &first, &second))
      return !text.empty() && relations_.contains(text) ? relations_.at(text) : DbtRelation{};
    const std::string name = second.empty() ? first : second;
    static const RE2 k_version{R"(,\s*(?:v|version)\s*=\s*['"]?([\w.]+))"};
    std::string version;
    RE2::PartialMatch(text, k_version, &version);
    const auto known = relations_.find(function == "ref" ? versioned(name, version) : first + "." + second);
    return known != relations_.end() ? known->second : DbtRelation{function == "ref" ? "" : first, name};
  }

  std::vector<DbtTest> resolved() {
    std::erase_if(tests_, [](const DbtTest& test) { return is_switched_off(test.arguments); });
    for (DbtTest& test : tests_) test.target = relation_in(text_or(test.arguments["to"]));
    return std::move(tests_);
  }

  void add_compiled_test(const Node& node, const std::map<std::string, DbtRelation>& by_id) {
    const Node& metadata = node["test_metadata"];
    const std::string package = text_or(metadata["namespace"], "dbt");
    DbtTest test{.column = text_or(metadata["kwargs"]["column_name"], text_or(node["column_name"])),
                 .type = (package == "dbt" ? "" : package + ".") +
                         text_or(metadata["name"], "the SQL test " + text_or(node["name"])),
                 .name = text_or(node["name"]),
                 .compiled_sql = text_or(node["compiled_code"], text_or(node["compiled_sql"]))};
    overlay(test.arguments, metadata["kwargs"]);
    overlay(test.arguments, node["config"]);
    const auto attached = by_id.find(text_or(node["attached_node"]));
    if (attached != by_id.end()) test.table = attached->second;
    if (node["attached_node"].is_null()) test.table = relation_in(text_or(metadata["kwargs"]["model"]));
    for (const Node& input : node["depends_on"]["nodes"].list()) {
      if (test.table.name.empty() && by_id.contains(input.text())) test.table = by_id.at(input.text());
    }
    tests_.push_back(std::move(test));
  }

  void add_constraint(const DbtRelation& table, const Names& columns, const Node& constraint) {
    const std::string type = text_or(constraint["type"]);
    const auto add = [&](const std::string& test, const Names& of, Node arguments = {}) {
      tests_.push_back({.table = table,
                        .column = of.empty() ? "" : of[0],
                        .type = test,
                        .arguments = std::move(arguments),
                        .more_columns = {of.begin() + (of.empty() ? 0 : 1), of.end()}});
    };
    if (type == "primary_key" || type == "not_null") {
      for (const std::string& column : columns) add("not_null", {column});
    }
    if (type == "primary_key" || type == "unique") add("unique", columns);
    if (type == "foreign_key")
      add("relationships", columns, Node::Map{{"to", constraint["to"]}, {"field", constraint["to_columns"]}});
    if (type == "check") add("check", {}, Node::Map{{"expression", constraint["expression"]}});
  }

  void add_constraints(const DbtRelation& table, const Node& model) {
    for (const Node& constraint : model["constraints"].list())
      add_constraint(table, Setting{constraint, "", "a constraint"}["columns"].texts(), constraint);
    const auto add_of_column = [&](const Node& column) {
      for (const Node& constraint : column["constraints"].list())
        add_constraint(table, {sql_name(column["name"].text())}, constraint);
    };
    if (model["columns"].is_list()) return void(std::ranges::for_each(model["columns"].list(), add_of_column));
    for (const auto& [name, column] : model["columns"].map()) add_of_column(column);
  }

  /// It is a bare name, a mapping from its name, or a mapping with test_name.
  void add_written_test(const DbtRelation& table, const std::string& column, const Node& written) {
    const bool is_keyed = written.is_map() && written["test_name"].is_null();
    const Node& settings = is_keyed ? written.map().at(0).second : written;
    DbtTest test{table, column, is_keyed ? written.map()[0].first : text_or(written["test_name"], text_or(written))};
    for (const Node* part : {&settings, &settings["arguments"], &settings["config"]}) overlay(test.arguments, *part);
    test.column = text_or(test.arguments["column_name"], column);
    tests_.push_back(std::move(test));
  }

  void add_written_tests(const DbtRelation& table, const Node& model) {
    for (const char* key : {"tests", "data_tests"}) {
      for (const Node& test : model[key].list()) add_written_test(table, {}, test);
      for (const Node& column : model["columns"].list()) {
        const std::string& name = column["name"].text();
        const bool is_quoted = column["quote"] == true || column["quote"] == "true";
        for (const Node& test : column[key].list())
          add_written_test(table, is_quoted ? "\"" + name + "\"" : name, test);
      }
    }
  }

  DbtRelation add_built_model(const Node& model, const std::string& usual_name) {
    const bool is_built = model["config"]["materialized"] != "ephemeral";
    DbtRelation table{"", is_built ? text_or(model["config"]["alias"], usual_name) : ""};
    if (is_switched_off(model["config"])) return table;
    add_written_tests(table, model);
    add_constraints(table, model);
    return table;
  }

  /// Each version is built as a table of its own. A ref without one means the latest.
  void add_model(const Node& model) {
    const std::string& name = model["name"].text();
    if (model["versions"].list().empty()) relations_[name] = add_built_model(model, name);
    std::string latest = version_text(model["latest_version"]);
    for (const Node& written : model["versions"].list()) {
      const std::string version = version_text(written["v"]);
      relations_[versioned(name, version)] =
          add_built_model(as_of_version(model, written), name + "_v" + replace_all(version, ".", "_"));
      if (model["latest_version"].is_null() &&
          std::pair{parse_number(version), version} > std::pair{parse_number(latest), latest})
        latest = version;
    }
    if (relations_.contains(versioned(name, latest))) relations_[name] = relations_.at(versioned(name, latest));
  }

  void add_source(const Node& source, const Node& written) {
    const DbtRelation table{text_or(source["schema"], source["name"].text()),
                            text_or(written["identifier"], written["name"].text())};
    relations_[source["name"].text() + "." + written["name"].text()] = table;
    Node settings;
    Node freshness;
    for (const Node* level : {&source, &source["config"], &written, &written["config"]}) {
      overlay(settings, *level);
      // A null switches off what the source would give its tables.
      if (const Node* own = level->find("freshness")) own->is_null() ? void(freshness = {}) : overlay(freshness, *own);
    }
    if (is_switched_off(settings)) return;
    settings.entry("freshness") = freshness;
    add_freshness(table, settings);
    add_written_tests(table, written);
  }

  void add_freshness(const DbtRelation& table, const Node& settings) {
    const Node& freshness = settings["freshness"];
    if (!freshness["warn_after"]["count"].is_null() || !freshness["error_after"]["count"].is_null())
      tests_.push_back({table, text_or(settings["loaded_at_field"]), "freshness", freshness});
  }

  std::map<std::string, DbtRelation> relations_;  // By a model's name, or a source's and its table's.
  std::vector<DbtTest> tests_;
};

}  // namespace

DbtContents read_dbt(const std::string& path) {
  try {
    if (!lower(path).ends_with(".json")) return DbtProject{}.read_schema(read_document(path));
    return DbtProject{}.read_manifest(parse_json(read_written_file(path, k_manifest_limit_mb), path));
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& problem) {
    throw UsageError{{path}, std::string{"this is not dbt's schema.yml or manifest.json: "} + problem.what()};
  }
}

}  // namespace tidemark
