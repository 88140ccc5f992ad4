#include "config/draft/mqe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr int k_deepest_brackets = 50;
constexpr std::array k_percentile_ranks{"50", "75", "90", "95", "99"};

/// A metric, perhaps scaled, perhaps compared with a number.
struct Operand {
  std::string metric;
  Names ranks{};
  double factor = 1;
  std::optional<Threshold> threshold{};
};

MqeCondition join_of(bool needs_all, std::vector<MqeCondition> parts) {
  return parts.size() == 1 ? std::move(parts[0]) : MqeCondition{.needs_all = needs_all, .parts = std::move(parts)};
}

/// SkyWalking alarms when any of the chosen percentiles does.
MqeCondition counting(const Operand& operand, Threshold threshold, double count) {
  threshold.value = parse_number(fmt::format("{:.15g}", threshold.value / operand.factor)).value();
  if (!std::isfinite(threshold.value)) throw Error{{}, "its threshold is too large"};
  if (operand.ranks.empty()) return {MinuteCount{operand.metric, threshold, count}};
  std::vector<MqeCondition> parts;
  parts.reserve(operand.ranks.size());
  for (const std::string& rank : operand.ranks)
    parts.push_back({MinuteCount{operand.metric + "_p" + rank, threshold, count, true}});
  return join_of(false, std::move(parts));
}

class MqeParser {
 public:
  explicit MqeParser(std::string_view text) : rest_{trim(text)} {}

  MqeCondition whole() {
    MqeCondition condition = alternatives(0);
    if (!rest_.empty()) unexpected();
    return condition;
  }

 private:
  [[noreturn]] void unexpected() const {
    throw Error{{}, rest_.empty() ? "it ends too soon" : "it has no threshold form at " + excerpt(rest_)};
  }

  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_ = trim(rest_.substr(word.size()));
    return true;
  }

  void expect(std::string_view word) {
    if (!take(word)) unexpected();
  }

  [[nodiscard]] std::string_view leading(bool (*belongs)(char)) const {
    return {rest_.begin(), std::ranges::find_if_not(rest_, belongs)};
  }

  std::string name() {
    std::string word{leading(is_word)};
    if (word.empty() || is_digit(word[0])) unexpected();
    take(word);
    return word;
  }

  double number() {
    const std::string_view digits = leading([](char c) { return is_digit(c) || c == '.' || c == '-'; });
    const std::optional<double> value = parse_number(digits);
    if (!value) unexpected();
    take(digits);
    return *value;
  }

  std::optional<Threshold> comparison() {
    const std::optional<Operator> op = take_operator(rest_);
    rest_ = trim(rest_);
    return op ? std::optional{Threshold{*op, number()}} : std::nullopt;
  }

  MqeCondition alternatives(int depth) {
    std::vector<MqeCondition> parts{conjunction(depth)};
    while (take("||")) parts.push_back(conjunction(depth));
    return join_of(false, std::move(parts));
  }

  /// Before there was &&, conditions were multiplied, and the product compared with 1.
  MqeCondition conjunction(int depth) {
    std::vector<MqeCondition> parts{condition(depth)};
    while (take("&&") || take("*")) parts.push_back(condition(depth));
    if (take("==") && number() != 1) throw Error{{}, "it holds when a condition does not"};
    return join_of(true, std::move(parts));
  }

  MqeCondition condition(int depth) {
    if (depth > k_deepest_brackets) throw Error{{}, "its brackets nest too deep"};
    if (take("(")) {
      MqeCondition inner = alternatives(depth + 1);
      expect(")");
      return inner;
    }
    const std::string function = name();
    expect("(");
    const Operand inner = operand(depth + 1);
    expect(")");
    const std::optional<Threshold> outer = comparison();
    if (!outer) unexpected();
    const bool is_over = outer->op == Operator::greater || outer->op == Operator::at_least;
    const bool is_under = outer->op == Operator::less || outer->op == Operator::at_most;
    if (function == "sum" && inner.threshold && is_over) {
      const double count = outer->op == Operator::greater ? std::floor(outer->value) + 1 : std::ceil(outer->value);
      if (count < 1) throw Error{{}, "it always holds"};
      return counting(inner, *inner.threshold, count);
    }
    if (!inner.threshold && ((function == "max" && is_over) || (function == "min" && is_under)))
      return counting(inner, *outer, 1);
    throw Error{{},
                fmt::format("{}(…) {} is no count of minutes past a threshold", function, operator_text(outer->op))};
  }

  Operand operand(int depth) {
    if (depth > k_deepest_brackets) throw Error{{}, "its brackets nest too deep"};
    Operand result;
    if (take("(")) {
      result = operand(depth + 1);
      expect(")");
      if (result.threshold) return result;
    } else {
      result.metric = name();
      if (rest_.starts_with('(')) throw Error{{}, "it calls " + result.metric};
      result.ranks = ranks_of(result.metric);
    }
    while (rest_.starts_with('/') || rest_.starts_with('*')) {
      const bool divides = take("/") || !take("*");
      const double by = number();
      if (by <= 0) throw Error{{}, "it scales by a number that is not positive"};
      result.factor = divides ? result.factor / by : result.factor * by;
    }
    result.threshold = comparison();
    return result;
  }

  /// Up to 9.7 the label _ counts the five percentiles from 0. Later the label p names them.
  Names ranks_of(const std::string& metric) {
    const bool is_percentile = metric.ends_with("_percentile");
    if (!take("{")) return is_percentile ? Names{k_percentile_ranks.begin(), k_percentile_ranks.end()} : Names{};
    const std::string label = name();
    if (label != "p" && (label != "_" || !is_percentile)) throw Error{{}, "it picks values by the label " + label};
    expect("=");
    const char* quote = rest_.starts_with('"') ? "\"" : "'";
    expect(quote);
    Names ranks;
    do {
      const double value = number();
      const bool is_place = value >= 0 && value < k_percentile_ranks.size();
      if (label == "_" && !is_place) throw Error{{}, "there are only five percentiles"};
      ranks.push_back(label == "p" ? exact_number(value) : k_percentile_ranks.at(static_cast<std::size_t>(value)));
    } while (take(","));
    expect(quote);
    expect("}");
    return ranks;
  }

  std::string_view rest_;
};

}  // namespace

MqeCondition parse_mqe(std::string_view expression) { return MqeParser{expression}.whole(); }

}  // namespace tidemark
