#pragma once

#include <algorithm>
#include <string>

#include "core/json.hpp"
#include "core/setting.hpp"
#include "core/text.hpp"

namespace tidemark {

/// Text as a value in a suite, quoted unless it plainly reads back as itself, in a block or inside brackets.
[[nodiscard]] inline std::string yaml_text(const std::string& text) {
  const auto harmless = [](char c) { return is_word(c) || contains("./()- ", {&c, 1}); };
  const bool plain = !text.empty() && text[0] != '-' && trim(text) == text && lower(text) != "null" &&
                     std::ranges::all_of(text, harmless);
  return plain ? text : strict_json(replace_all(text, "${", "$${"));
}

/// A mapping of texts and lists of texts, as indented lines.
[[nodiscard]] inline std::string yaml_entries(const Node& mapping) {
  std::string text;
  for (const auto& [key, value] : mapping.map()) {
    Names items;
    for (const std::string& item : Setting{value, "", key}.texts()) items.push_back(yaml_text(item));
    text.append("  ").append(key).append(value.is_list() ? ": [" + join(items, ", ") + "]\n"
                                                         : ": " + items.at(0) + "\n");
  }
  return text;
}

}  // namespace tidemark
