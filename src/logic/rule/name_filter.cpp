#include "logic/rule/name_filter.hpp"

#include <re2/re2.h>

#include <memory>

#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

struct NameSet {
  Names names;
  std::shared_ptr<const RE2> pattern;

  NameSet(const Setting& listed, const Setting& written) : names{listed.texts()} {
    if (!written.given()) return;
    pattern = std::make_shared<RE2>(written.text(), RE2::Quiet);
    if (!pattern->ok())
      written.fail(
          excerpt(written.text()) + " is not a regular expression: " + pattern->error(),
          "patterns are RE2's, without look-around or back-references; to leave names out, use exclude_pattern");
  }

  [[nodiscard]] bool empty() const { return names.empty() && !pattern; }
  [[nodiscard]] bool has(const std::string& name) const {
    return is_one_of(name, names) || (pattern && RE2::FullMatch(name, *pattern));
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
