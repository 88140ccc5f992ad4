#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string_view>
#include <utility>

namespace tidemark {

enum class Operator { less, at_most, greater, at_least, equal, unequal };

/// Longer spellings come first, so that the first one that a text starts with is the right one.
constexpr std::array<std::pair<std::string_view, Operator>, 7> k_comparisons{{{"<=", Operator::at_most},
                                                                              {">=", Operator::at_least},
                                                                              {"==", Operator::equal},
                                                                              {"!=", Operator::unequal},
                                                                              {"<", Operator::less},
                                                                              {">", Operator::greater},
                                                                              {"=", Operator::equal}}};

/// Takes an operator off the front of `text`, if one is there.
[[nodiscard]] inline std::optional<Operator> take_operator(std::string_view& text) {
  for (const auto& [spelling, op] : k_comparisons) {
    if (!text.starts_with(spelling)) continue;
    text.remove_prefix(spelling.size());
    return op;
  }
  return std::nullopt;
}

[[nodiscard]] inline std::string_view operator_text(Operator op) {
  for (const auto& [spelling, each] : k_comparisons) {
    if (each == op) return spelling;
  }
  return {};
}

struct Threshold {
  Operator op = Operator::greater;
  double value = 0;
  double equal_within = 0;  ///< Only == and != have a tolerance.

  /// NaN passes nothing.
  [[nodiscard]] bool passed_by(double left) const {
    switch (op) {
      case Operator::less:
        return left < value;
      case Operator::at_most:
        return left <= value;
      case Operator::greater:
        return left > value;
      case Operator::at_least:
        return left >= value;
      case Operator::equal:
        return left == value || std::abs(left - value) < equal_within;
      case Operator::unequal:
        return left != value && std::abs(left - value) >= equal_within;
    }
    return false;
  }
};

}  // namespace tidemark
