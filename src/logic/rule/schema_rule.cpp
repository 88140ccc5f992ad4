#include "logic/rule/schema_rule.hpp"

#include <fmt/core.h>

#include <map>

namespace tidemark {
namespace {

bool is_same_type(const std::string& before, const std::string& now, bool was_coarse) {
  const auto plain = [](const std::string& type) { return type.starts_with(k_quoted_prefix) ? "text" : type; };
  const auto is_before_in = [&](std::string_view prefix) { return now == std::string{prefix} + before; };
  if (plain(before) == plain(now)) return true;
  return was_coarse && (is_before_in(k_quoted_prefix) || is_before_in(k_partly_quoted_prefix) ||
                        (before == "text" && now == k_object_type));
}

/// The type of the innermost key that the name lies in. Null if there is none.
const Node* type_around(std::string name, const Node& schema) {
  for (std::size_t dot = name.rfind('.'); dot != std::string::npos; dot = name.rfind('.')) {
    name.resize(dot);
    if (const Node* type = schema.find(name)) return type;
  }
  return nullptr;
}

}  // namespace

SchemaRule SchemaRule::parse(const Setting& setting) {
  SchemaRule rule;
  if (!setting.node().is_map()) {
    if (!setting.flag()) setting.fail("'schema' is true, or a mapping with allow", "remove the check to switch it off");
    return rule;
  }
  setting.allow_only({"allow"});
  for (const Setting& item : setting["allow"].items())
    rule.allowed.push_back(item.choice({"added", "removed", "retyped"}));
  return rule;
}

SchemaRule::Changes SchemaRule::compare(std::span<const Node> earlier, const Node& schema, bool is_last_coarse) const {
  std::map<std::string, std::string> known_types;
  for (const Node& past : earlier) {
    for (const auto& [name, type] : past.map()) {
      if (type.is_text()) known_types[lower(name)] = type.text();
    }
  }
  std::map<std::string, std::string> unseen;
  for (const auto& [name, type] : earlier.back().map()) unseen[lower(name)] = name;
  Changes changes;
  std::map<std::string, Names> found;
  const auto note = [&](const char* change, const std::string& name, const std::string& detail = {}) {
    found[change].push_back(name + detail);
    if (!is_one_of(change, allowed)) changes.forbidden.push_back(name);
  };
  for (const auto& [name, type] : schema.map()) {
    const auto was = known_types.find(lower(name));
    if (unseen.erase(lower(name)) == 0) {
      const Node* around = type_around(name, earlier.back());
      // Nothing was known of the keys of an object that was null throughout.
      const bool was_unseen = around != nullptr && (is_last_coarse || (around->is_null() && was != known_types.end()));
      if (!was_unseen) note("added", name);
    } else if (type.is_text() && was != known_types.end() && !is_same_type(was->second, type.text(), is_last_coarse)) {
      note("retyped", name, fmt::format(" ({} to {})", was->second, type.text()));
    }
  }
  for (const auto& [folded, name] : unseen) {
    const Node* around = type_around(name, schema);
    if (around == nullptr || !around->is_null()) note("removed", name);
  }
  for (const auto& [change, columns] : found) {
    changes.text += fmt::format("{}{} {}", changes.text.empty() ? "" : "; ", change, join(columns, ", "));
  }
  return changes;
}

}  // namespace tidemark
