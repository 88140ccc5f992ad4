#include "rule/name_filter.hpp"

#include <optional>
#include <regex>

#include "core/tags.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_longest_text = 1000;  // std::regex recurses for each character.

struct NameSet {
  Names names;
  std::optional<std::regex> pattern;

  NameSet(const Setting& listed, const Setting& written) : names{listed.texts()} {
    if (!written.given()) return;
    if (written.text().size() > k_longest_text) written.fail("the pattern is longer than 1,000 characters");
    try {
      pattern = std::regex{written.text()};
    } catch (const std::regex_error& problem) {
      written.fail(excerpt(written.text()) + " is not a regular expression: " + problem.what());
    }
  }
  [[nodiscard]] bool empty() const { return names.empty() && !pattern; }
  [[nodiscard]] bool has(const std::string& name) const {
    return is_one_of(name, names) || (pattern && std::regex_match(name.substr(0, k_longest_text), *pattern));
  }
};

}  // namespace

std::string entity_of(const Tags& tags) {
  for (const auto& [key, value] : tags) {
    if (lower(key) == "entity") return value;
  }
  return format_tags(tags);
}

std::function<bool(const std::string&)> parse_name_filter(const Setting& window) {
  return [included = NameSet{window["include_names"], window["include_pattern"]},
          excluded = NameSet{window["exclude_names"], window["exclude_pattern"]}](const std::string& name) {
    return (included.empty() || included.has(name)) && !excluded.has(name);
  };
}

}  // namespace tidemark
