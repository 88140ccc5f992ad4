#include "logic/model/tags.hpp"

#include <algorithm>
#include <array>

#include "base/json.hpp"
#include "base/secrets.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

bool has_tags(const Tags& tags, const Tags& wanted) { return std::ranges::includes(tags, wanted); }

bool is_segment(const Tags& tags, const Tags& base, const Names& names) {
  return tags.size() == base.size() + names.size() &&
         std::ranges::all_of(names, [&](const std::string& name) { return tags.contains(name); });
}

Tags merged(Tags base, const Tags& overrides) {
  for (const auto& [key, value] : overrides) base[key] = value;
  return base;
}

Tags common_tags(Tags one, const Tags& other) {
  std::erase_if(one, [&](const auto& tag) { return !other.contains(tag.first) || other.at(tag.first) != tag.second; });
  return one;
}

Tags redacted(Tags tags) {
  for (auto& [key, value] : tags) {
    const auto ends_in = [name = lower(key)](const char* word) { return name.ends_with(word); };
    const bool is_secret = std::ranges::any_of(
        std::array{"password", "passwd", "secret", "api_key", "apikey", "_token", "-token"}, ends_in);
    value = is_secret ? "***" : redacted(std::move(value));
  }
  return tags;
}

Tags parse_tags(const Names& pairs, const std::string& flag) {
  Tags tags;
  for (const std::string& pair : pairs) {
    std::size_t equals = pair.find('=');
    while (equals != std::string::npos && equals > 0 && pair[equals - 1] == '\\') equals = pair.find('=', equals + 1);
    if (equals == 0 || equals == std::string::npos) {
      throw UsageError{{flag}, excerpt(pair) + " is not KEY=VALUE", "write it like env=prod"};
    }
    if (!is_utf8(pair)) throw UsageError{{flag}, "this text is not UTF-8"};
    const auto [entry, added] = tags.emplace(replace_all(pair.substr(0, equals), "\\=", "="), pair.substr(equals + 1));
    if (!added && entry->second != pair.substr(equals + 1)) {
      throw UsageError{{flag}, excerpt(entry->first) + " is given two values", "keep one"};
    }
  }
  return tags;
}

std::string format_tags(const Tags& tags) {
  std::string text;
  for (const auto& [key, value] : tags) text.append(text.empty() ? "" : " ").append(key).append("=").append(value);
  return text;
}

std::string format_series(const SeriesKey& series) {
  return series.tags.empty() ? series.metric : series.metric + "{" + format_tags(series.tags) + "}";
}

Node tags_to_node(const Tags& tags) { return Node::Map{tags.begin(), tags.end()}; }

Tags tags_from_node(const Node& node) {
  Tags tags;
  for (const auto& [key, value] : node.map()) tags[key] = value.text();
  return tags;
}

}  // namespace tidemark
