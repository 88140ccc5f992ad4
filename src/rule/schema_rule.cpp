#include "rule/schema_rule.hpp"

#include <fmt/core.h>

#include <map>

namespace tidemark {
namespace {

bool is_same_type(const std::string& before, const std::string& now, bool before_ignores_quotes) {
  const auto plain = [](const std::string& type) { return type.starts_with(k_quoted_prefix) ? "text" : type; };
  const auto is_before_in = [&](std::string_view prefix) { return now == std::string{prefix} + before; };
  return plain(before) == plain(now) ||
         (before_ignores_quotes && (is_before_in(k_quoted_prefix) || is_before_in(k_partly_quoted_prefix)));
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

SchemaRule::Changes SchemaRule::compare(std::span<const Node> earlier, const Node& schema,
                                        bool earlier_ignore_quotes) const {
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
      note("added", name);
    } else if (type.is_text() && was != known_types.end() &&
               !is_same_type(was->second, type.text(), earlier_ignore_quotes)) {
      note("retyped", name, fmt::format(" ({} to {})", was->second, type.text()));
    }
  }
  for (const auto& [folded, name] : unseen) note("removed", name);
  for (const auto& [change, columns] : found) {
    changes.text += fmt::format("{}{} {}", changes.text.empty() ? "" : "; ", change, join(columns, ", "));
  }
  return changes;
}

}  // namespace tidemark
