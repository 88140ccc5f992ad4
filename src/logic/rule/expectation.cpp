#include "logic/rule/expectation.hpp"

#include "logic/rule/comparison.hpp"

namespace tidemark {

Expectation Expectation::parse(const Setting& setting, bool takes_durations) {
  Expectation result{std::string{trim(setting.text())}};
  const auto bound = [&](std::string_view word) {
    word = trim(word);
    const auto number = parse_number(word.ends_with('%') ? word.substr(0, word.size() - 1) : word);
    if (number && std::isfinite(*number)) return word.ends_with('%') ? *number / 100 : *number;
    if (const auto length = takes_durations ? parse_duration(word) : std::nullopt)
      return static_cast<double>(length->nominal().count()) / 1000;
    setting.fail("cannot read the expectation " + excerpt(result.text),
                 R"(write it like ">= 0.98" or "between 1 and 5", in quotes)");
  };
  const std::string folded = tidemark::lower(result.text);
  std::string_view rest = folded;
  if (const std::size_t middle = rest.find(" and "); rest.starts_with("between ") && middle != std::string_view::npos) {
    result.lower = bound(rest.substr(7, middle - 7));
    result.upper = bound(rest.substr(middle + 5));
    if (result.lower > result.upper)
      setting.fail("the first bound of " + excerpt(result.text) + " is above the second");
    return result;
  }
  const Operator op = take_operator(rest).value_or(Operator::equal);
  if (op != Operator::less && op != Operator::at_most) result.lower = bound(rest);
  if (op != Operator::greater && op != Operator::at_least) result.upper = bound(rest);
  result.strict = op == Operator::less || op == Operator::greater;
  result.negated = op == Operator::unequal;
  return result;
}

bool Expectation::met_by(double value) const {
  const auto on = [&](double bound) {
    const bool both_whole = value == std::floor(value) && bound == std::floor(bound);  // These are exact.
    return std::isfinite(bound) && std::abs(value - bound) <= (both_whole ? 0 : 1e-12 * std::abs(bound));
  };
  // There a double stands for several whole numbers, of which some may lie beyond the bound. A range holds only for
  // what is surely within it.
  const auto may_cross = [&](double bound) { return std::abs(bound) >= k_exact_limit && value == bound; };
  if (lower != upper && (may_cross(lower) || may_cross(upper))) return false;
  const bool inside = on(lower) || on(upper) ? !strict : lower < value && value < upper;
  return inside != negated;
}

}  // namespace tidemark
