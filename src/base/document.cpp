#include "base/document.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "base/files.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "base/yaml.hpp"

namespace tidemark {
namespace {

/// Expands `${NAME}` and `${NAME:-default}`; `$${` is a plain `${`. It works on parsed values, so that no variable can
/// add keys to the suite.
std::string expand_text(std::string_view text, const Location& where, Mistakes& mistakes) {
  std::string result;
  for (std::size_t start = 0; (start = text.find("${")) != std::string_view::npos;) {
    const std::size_t end = text.find('}', start);
    if ((start > 0 && text[start - 1] == '$') || end == std::string_view::npos) {
      result.append(text.substr(0, end == std::string_view::npos ? start + 1 : start)).append("{");
      text.remove_prefix(start + 2);
      continue;
    }
    const std::string_view inside = text.substr(start + 2, end - start - 2);
    const std::size_t colon = inside.find(":-");
    const std::string name{inside.substr(0, colon)};
    const char* value = std::getenv(name.c_str());
    result += text.substr(0, start);
    if (colon != std::string_view::npos && (value == nullptr || *value == 0)) {
      result += inside.substr(colon + 2);
    } else if (value != nullptr && is_utf8(value)) {
      result += value;
    } else {
      mistakes.add({where,
                    fmt::format("the environment variable {} is not {}", name, value == nullptr ? "set" : "UTF-8 text"),
                    fmt::format("set it, or give a default: ${{{}:-value}}", name)});
    }
    text.remove_prefix(end + 1);
  }
  return result.append(text);
}

}  // namespace

Node expand_variables(const Node& node, const std::string& file, Mistakes& mistakes) {
  Node result;
  if (node.is_text()) {
    result = expand_text(node.text(), {file, node.line()}, mistakes);
  } else if (node.is_map()) {
    Node::Map entries;
    for (const auto& [key, value] : node.map()) entries.emplace_back(key, expand_variables(value, file, mistakes));
    result = std::move(entries);
  } else if (node.is_list()) {
    result = Node::List{};
    for (const Node& item : node.list()) result.push(expand_variables(item, file, mistakes));
  }
  result.set_line(node.line());
  return result;
}

std::string read_written_file(const std::string& path, std::size_t limit_mb) {
  try {
    return read_file(path == k_standard_input ? "/dev/stdin" : path, limit_mb);
  } catch (const Error& problem) {
    throw UsageError{problem.where, problem.what(), problem.hint};
  }
}

Node read_document(const std::string& path) {
  std::string text = read_written_file(path);
  // YAML allows such line ends, and yaml-cpp does not.
  if (!contains(text, "\n")) std::ranges::replace(text, '\r', '\n');
  return parse_yaml(text, path);
}

}  // namespace tidemark
