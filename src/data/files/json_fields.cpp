#include "data/files/json_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/json.hpp"
#include "data/database/sql.hpp"
#include "data/files/layout.hpp"
#include "data/files/nested_fields.hpp"
#include "logic/rule/schema_rule.hpp"

namespace tidemark {
namespace {

/// An object with more keys is a table of its own, whose keys are data.
constexpr std::size_t k_most_nested_keys = 500;

/// A record that is nested more deeply tells of no keys but its own.
constexpr int k_most_levels = 32;

double depth_of(std::string_view json) {
  int deepest = 0;
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '\\') ++at;
    if (c == '"') is_in_string = !is_in_string;
    if (!is_in_string && (c == '{' || c == '[')) deepest = std::max(deepest, ++depth);
    if (!is_in_string && (c == '}' || c == ']')) --depth;
  }
  return deepest;
}

/// What one key has held, in all records.
struct KeyUse {
  bool has_strings = false;
  bool has_objects = false;
  bool has_others = false;
  std::size_t last_place = 0;  ///< Among its siblings.
  std::map<std::string, KeyUse> keys{};

  /// `shape` is a value as json_structure gives it.
  void add(const Node& shape) {
    has_strings = has_strings || shape == "VARCHAR";
    has_objects = has_objects || shape.is_map();
    has_others = has_others || (!shape.is_map() && shape != "VARCHAR" && shape != "NULL");
    if (!shape.is_map()) return;
    std::size_t place = 0;
    for (const auto& [key, value] : shape.map()) {
      if (key.empty() || keys.size() > k_most_nested_keys) continue;
      KeyUse& use = keys[key];
      use.last_place = std::max(use.last_place, place++);
      use.add(value);
    }
  }

  [[nodiscard]] bool shows_keys() const { return !keys.empty() && keys.size() <= k_most_nested_keys; }

  void describe(Origin::Field& field) const {
    field.quoted = !has_strings ? Quoted::none : has_others || has_objects ? Quoted::some : Quoted::all;
    field.is_object = shows_keys() && !has_strings && !has_others;
    if (field.is_object) field.shown_type = k_object_type;
  }
};

struct JsonPlace {
  std::string column;
  std::string name;
  std::string pointer{};
};

void add_keys(const KeyUse& object, const JsonPlace& place, std::vector<Origin::Field>& nested) {
  if (!object.shows_keys()) return;
  std::set<std::pair<std::size_t, std::string>> order;
  for (const auto& [key, use] : object.keys) order.emplace(use.last_place, key);
  // Keys that differ only in case would be one name, so each gets a number, and none is read by chance.
  std::map<std::string, std::size_t> spellings;
  for (const auto& [key, use] : object.keys) ++spellings[lower(key)];
  std::map<std::string, std::size_t> numbered;
  for (const auto& [last_place, key] : order) {
    const std::string name = spellings[lower(key)] > 1 ? numbered_name(key, ++numbered[lower(key)]) : key;
    const JsonPlace below{place.column, place.name + "." + name,
                          place.pointer + "/" + replace_all(replace_all(key, "~", "~0"), "/", "~1")};
    // A string in the object's place is read as its text, which is no JSON.
    const std::string sql =
        fmt::format("TRY(json_extract_string({}, {}))", sql_name(below.column), sql_text(below.pointer));
    nested.push_back({.name = below.name, .type = "", .standing = Standing::nested, .sql = sql});
    object.keys.at(key).describe(nested.back());
    add_keys(object.keys.at(key), below, nested);
  }
}

void add_nested_keys(Engine& engine, const std::string& records, const Names& parents,
                     std::vector<Origin::Field>& fields) {
  std::map<std::string, KeyUse> uses;
  // DuckDB would follow any depth until its stack ends.
  const std::string depth = engine.text_function("depth", [](std::string_view json) { return depth_of(json); });
  const std::string sql =
      fmt::format("SELECT DISTINCT CAST(json_structure(json) AS VARCHAR) FROM {} WHERE {}(CAST(json AS VARCHAR)) <= {}",
                  records, depth, k_most_levels);
  // Records that differ only in their values have one shape.
  engine.stream(sql, [&](const RowView& row) {
    const Node shape = parse_json(row.text(0).value_or("{}"));
    for (const std::string& parent : parents) {
      if (const Node* value = shape.find(parent)) uses[parent].add(*value);
    }
  });
  std::vector<Origin::Field> nested;
  for (Origin::Field& field : fields) {
    if (!uses.contains(field.name)) continue;
    uses.at(field.name).describe(field);
    add_keys(uses.at(field.name), {field.name, field.name}, nested);
  }
  append_fields(fields, std::move(nested));
}

}  // namespace

std::vector<Origin::Field> json_fields(Engine& engine, const std::string& files, const std::string& name) {
  const std::string records =
      "read_json_objects(" + files + ", format = 'auto', compression = 'uncompressed', hive_partitioning = false)";
  const std::string sql = fmt::format(
      R"(SELECT key, count(*) FILTER (type = 'VARCHAR'), count(*) FILTER (type NOT IN ('VARCHAR', 'NULL')),
       count(*) FILTER (type = 'OBJECT')
FROM (SELECT unnest(keys) AS key, unnest(types) AS type, generate_subscripts(keys, 1) AS place
      FROM (SELECT DISTINCT json_keys(json) AS keys, json_type(json, '$.*') AS types FROM {}) WHERE len(keys) > 0)
WHERE key <> '' GROUP BY key ORDER BY max(place), key LIMIT {})",
      records, k_max_columns + 1);
  std::vector<Origin::Field> fields;
  std::set<std::string> seen;
  Names parents;
  for (const Row& row : engine.query(sql)) {
    const std::string& key = row[0].text();
    if (!seen.insert(lower(key)).second)
      throw Error{{name}, "the key " + excerpt(key) + " is also written in another letter case", "spell it in one way"};
    fields.push_back({key, "", "", row[1] == 0 ? Quoted::none : row[2] == 0 ? Quoted::all : Quoted::some});
    if (row[3] != 0) parents.push_back(key);
  }
  if (fields.size() > k_max_columns) throw too_many_columns({name});
  if (!parents.empty()) add_nested_keys(engine, records, parents, fields);
  return fields;
}

}  // namespace tidemark
