#include "config/suite/check.hpp"

#include <algorithm>

#include "base/digest.hpp"
#include "base/overloaded.hpp"

namespace tidemark {
namespace {

std::string default_name(const Condition& condition);

std::string default_name(const Leaf& leaf) {
  const std::string& metric = leaf.metric.text();
  Names words{leaf.find<DriftTest>() != nullptr ? "drift" + metric.substr(metric.find('(')) : metric};
  for (const Test& test : leaf.tests) words.push_back(title_of(test));
  std::erase(words, "");
  return join(words, " ");
}

std::string default_name(const Join& joined) {
  Names words;
  for (const Condition& part : joined.parts) words.push_back(default_name(part));
  return join(words, joined.needs == Join::Needs::all_of ? " and " : " or ");
}

std::string default_name(const Watch& /*watch*/) { return "watch"; }

std::string default_name(const Condition& condition) {
  return std::visit([](const auto& form) { return default_name(form); }, condition.form);
}

std::string default_key(const Condition& condition) {
  Names parts;
  const std::string head =
      std::visit(Overloaded{[&](const Leaf& leaf) {
                              for (const Test& test : leaf.tests) parts.emplace_back(kind_of(test).key);
                              return leaf.metric.key();
                            },
                            [&](const Join& joined) {
                              for (const Condition& part : joined.parts) parts.push_back(default_key(part));
                              return std::string{joined.needs == Join::Needs::all_of ? "all_of" : "any_of"};
                            },
                            [](const Watch& watch) { return watch.metric.key(); }},
                 condition.form);
  return head + " [" + join(parts, ", ") + "]";
}

/// PostgreSQL cannot index a text of some kilobytes, as a long list of allowed values makes.
std::string of_bounded_length(const std::string& key) {
  constexpr std::size_t k_longest_key = 600;
  return key.size() <= k_longest_key ? key : excerpt(key) + " " + digest_text(key);
}

std::string by_suffix(const Names& by) { return by.empty() ? "" : " by " + join(by, ", "); }

}  // namespace

bool is_for_duckdb(const Metric& metric) {
  return !metric.where().empty() || !metric.option("predicate").is_null() || !metric.option("expression").is_null();
}

bool Leaf::admits(const Tags& tags) const {
  const auto* window = find<WindowTest>();
  return window == nullptr || window->rule.admits(tags);
}

const Metric& Condition::metric() const {
  return std::visit([](const auto& each) -> const Metric& { return each.metric; }, form);
}

const Location& Condition::where() const {
  return std::visit([](const auto& each) -> const Location& { return each.where; }, form);
}

std::vector<const Leaf*> Condition::leaves() const {
  if (leaf() != nullptr) return {leaf()};
  std::vector<const Leaf*> found;
  if (const auto* joined = std::get_if<Join>(&form)) {
    for (const Condition& part : joined->parts) std::ranges::copy(part.leaves(), std::back_inserter(found));
  }
  return found;
}

const PatternCheck* Check::pattern() const {
  const Leaf* leaf = condition.leaf();
  return leaf != nullptr && leaf->pattern ? &*leaf->pattern : nullptr;
}

void assign_ids(std::vector<Check>& checks, const std::string& suite) {
  std::map<std::string, std::size_t> uses;
  for (Check& check : checks) {
    const char* level = check.level == Status::warn ? " warning" : "";
    check.base_key = check.is_named ? check.name : default_key(check.condition) + by_suffix(check.by) + level;
    check.id = {suite, of_bounded_length(check.base_key)};
    ++uses[check.base_key];
  }
  for (Check& check : checks) {
    if (uses[check.base_key] > 1) break_tie(check);
  }
}

void break_tie(Check& check) {
  if (!check.is_named) check.id.key = of_bounded_length(check.base_key + ": " + check.name);
}

std::string default_name(const Check& check) { return default_name(check.condition) + by_suffix(check.by); }

}  // namespace tidemark
