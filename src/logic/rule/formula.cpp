#include "logic/rule/formula.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tidemark {
namespace {

/// Of `last`, the newest first.
std::vector<double> listed_values(const std::vector<Formula>& operands, std::span<const Point> history) {
  std::vector<double> values;
  for (const Formula& operand : operands) {
    if (!operand.is_list()) values.push_back(operand.value(history));
    for (std::size_t age = 0; operand.is_list() && age < std::min(operand.reach(), history.size()); ++age)
      values.push_back(history[history.size() - 1 - age].value);
  }
  return values;
}

}  // namespace

std::size_t Formula::reach() const {
  std::size_t most = op == Op::last ? static_cast<std::size_t>(number) : 0;
  for (const Formula& operand : operands) most = std::max(most, operand.reach());
  return most;
}

std::size_t Formula::points_needed() const {
  std::size_t most = op == Op::last ? 1 : op == Op::index ? static_cast<std::size_t>(number) + 1 : 0;
  for (const Formula& operand : operands) most = std::max(most, operand.points_needed());
  return most;
}

double Formula::value(std::span<const Point> history) const {
  std::vector<double> values = listed_values(operands, history);
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  const auto count = static_cast<double>(values.size());
  switch (op) {
    case Op::number:
      return number;
    case Op::last:
      return history.back().value;
    case Op::add:
    case Op::sum:
      return total;
    case Op::subtract:
      return values[0] - values[1];
    case Op::multiply:
      return values[0] * values[1];
    case Op::divide:
      return values[0] / values[1];
    case Op::index:
      return values.at(static_cast<std::size_t>(number));
    case Op::abs:
      return std::abs(values[0]);
    case Op::avg:
      return total / count;
    case Op::min:
      return std::ranges::min(values);
    case Op::max:
      return std::ranges::max(values);
    case Op::median:
      std::ranges::sort(values);
      return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
    case Op::deviation:
      break;
  }
  double squares = 0;
  for (const double one : values) squares += (one - total / count) * (one - total / count);
  return std::sqrt(squares / count);
}

}  // namespace tidemark
