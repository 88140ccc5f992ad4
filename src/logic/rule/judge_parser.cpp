#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "logic/rule/judge.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_max_length = 10'000'000;

class RuleParser {
 public:
  explicit RuleParser(const Setting& setting) : setting_{setting}, text_{setting.text()}, rest_{text_} {}

  JudgeRule parse() {
    static const Names k_functions{"max",   "min",    "sum",    "avg",   "all",   "diff",
                                   "pdiff", "lookup", "stddev", "kdiff", "kpdiff"};
    JudgeRule rule{.text = std::string{trim(text_)}};
    const std::string name = lower(ahead(is_word));
    const auto known = std::ranges::find(k_functions, name);
    if (known == k_functions.end())
      fail(name.empty() ? "expected a function" : "unknown function " + excerpt(name), suggest(name, k_functions));
    rest_.remove_prefix(name.size());
    rule.function = static_cast<JudgeRule::Function>(known - k_functions.begin());
    expect('(');
    expect('#');
    rule.length = count();
    if (name == "lookup" || name.starts_with('k')) {
      expect(',');
      rule.k = std::exchange(rule.length, count());
    }
    expect(')');
    skip_spaces();
    const auto op = take_operator(rest_);
    if (!op) fail("expected one of < <= > >= == !=");
    const std::string_view number = ahead([](char c) { return c != ' ' && c != '\t'; });
    const auto value = parse_number(number);
    if (!value || !std::isfinite(*value)) fail("expected a number");
    rest_.remove_prefix(number.size());
    skip_spaces();
    if (!trim(rest_).empty()) fail("expected the end of the rule", "join rules with all_of or any_of");
    rule.threshold = {*op, *value, 0.0001};
    return rule;
  }

 private:
  [[noreturn]] void fail(const std::string& problem, const std::string& hint = {}) const {
    const std::string read = printable(std::string_view{text_}.substr(0, text_.size() - rest_.size()));
    setting_.fail(
        fmt::format("{} at position {} of the rule", problem, code_points(read) + 1),
        fmt::format("{}\n{}^\n{}", printable(text_), std::string(code_points(read), ' '),
                    hint.empty() ? "write it like \"all(#3) > 90\" or \"lookup(#2,5) < 10\", in quotes" : hint));
  }
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }
  template <class Test>
  std::string_view ahead(const Test& belongs) {
    skip_spaces();
    return rest_.substr(0, static_cast<std::size_t>(std::ranges::find_if_not(rest_, belongs) - rest_.begin()));
  }
  void expect(char wanted) {
    skip_spaces();
    if (!rest_.starts_with(wanted)) fail(fmt::format("expected '{}'", wanted));
    rest_.remove_prefix(1);
  }
  std::size_t count() {
    const std::string_view digits = ahead(is_digit);
    const double value = parse_number(digits).value_or(0);
    if (value < 1 || value > k_max_length) fail("expected a number of points from 1 to 10,000,000");
    rest_.remove_prefix(digits.size());
    return static_cast<std::size_t>(value);
  }

  const Setting& setting_;
  std::string text_;
  std::string_view rest_;
};

}  // namespace

JudgeRule JudgeRule::parse(const Setting& setting) {
  if (!setting.node().is_map()) return RuleParser{setting}.parse();
  setting.allow_only({"rule", "kind", "max_step", "min_interval"});
  JudgeRule rule = RuleParser{setting["rule"]}.parse();
  if (setting["kind"].given()) rule.counter = setting["kind"].choice({"gauge", "counter"}) == "counter";
  if (setting["max_step"].given()) rule.max_step = static_cast<int>(setting["max_step"].count());
  if (setting["min_interval"].given()) rule.min_interval = setting["min_interval"].duration().nominal();
  return rule;
}

}  // namespace tidemark
