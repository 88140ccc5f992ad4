#pragma once

#include <algorithm>
#include <string>

#include "core/json.hpp"
#include "core/text.hpp"

namespace tidemark {

/// Text as a value in a suite, quoted unless it plainly reads back as itself, in a block or inside brackets.
[[nodiscard]] inline std::string yaml_text(const std::string& text) {
  const auto harmless = [](char c) { return is_word(c) || contains("./()- ", {&c, 1}); };
  const bool plain = !text.empty() && text[0] != '-' && trim(text) == text && lower(text) != "null" &&
                     std::ranges::all_of(text, harmless);
  return plain ? text : strict_json(replace_all(text, "${", "$${"));
}

}  // namespace tidemark
