#pragma once

#include <map>
#include <optional>
#include <variant>

#include "base/mistakes.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "config/dqdl/tokens.hpp"
#include "logic/model/tags.hpp"
#include "logic/rule/formula.hpp"

namespace tidemark::dqdl {

enum class Keyword { null, empty, whitespaces_only };

/// now(), or (now() - 3 days).
struct Moment {
  Millis offset{};
};

/// A number, or with a unit a length of time.
struct Amount {
  Formula formula{};
  std::optional<Millis> unit{};
};

using Operand = std::variant<std::string, Keyword, Moment, Amount>;

/// Such as `between 1 and 5`.
struct Criterion {
  Place place{};
  std::string text{};
  Comparator comparator = Comparator::equal;
  bool is_pattern = false;  ///< `matches` is then `equal`, and `not matches` is `unequal`.
  std::vector<Operand> operands{};
};

struct Rule {
  enum class Connective { none, all, any };

  Place place{};
  std::string text{};  ///< As written, on one line and without its labels.
  std::string type{};  ///< Empty for a composite.
  Names parameters{};
  bool is_for_all_columns = false;  ///< Its one parameter is the word AllColumns.
  std::optional<Criterion> condition{};
  std::optional<Criterion> threshold{};
  std::string where{};
  Tags options{};  ///< Its other `with` keys.
  Tags labels{};
  Connective connective = Connective::none;
  std::vector<Rule> parts{};
};

struct Ruleset {
  std::string primary{};  ///< The name of its dataset, if it gives one.
  std::vector<Rule> rules{};
  std::vector<Rule> analyzers{};
};

/// Goes on after a faulty rule, so that `mistakes` gets them all. Throws UsageError for any other.
[[nodiscard]] Ruleset parse_ruleset(std::string_view text, const std::string& file, Mistakes& mistakes);
/// Throws UsageError.
[[nodiscard]] Rule parse_rule(std::string_view text, const Location& where);

}  // namespace tidemark::dqdl
