#include "logic/watch/learnt_rule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tidemark {
namespace {

/// What more of a night's rows break is no rule of that night.
constexpr double k_refuting_share = 0.1;

/// In the order of RuleForm.
constexpr std::array k_traits{
    RuleTraits{"never_empty"},
    RuleTraits{"one_sign"},
    RuleTraits{"always_whole"},
    RuleTraits{.signal = "within_reach", .evolves = true},
    RuleTraits{.signal = "known_values", .may_nearly_hold = true, .evolves = true, .is_of_text = true},
    RuleTraits{.signal = "one_shape", .may_nearly_hold = true, .is_of_text = true},
    RuleTraits{.signal = "one_length", .may_nearly_hold = true, .is_of_text = true},
    RuleTraits{.signal = "one_case", .is_of_text = true},
    RuleTraits{.signal = "clean_text", .is_of_text = true},
    RuleTraits{.signal = "never_twice", .is_of_sets = true},
    RuleTraits{.signal = "new_each_night", .evolves = true},
    RuleTraits{.signal = "in_order", .least_columns = 2},
    RuleTraits{.signal = "adds_up", .may_nearly_hold = true, .least_columns = 3},
    RuleTraits{.signal = "multiplies_out", .may_nearly_hold = true, .least_columns = 3},
    RuleTraits{.signal = "settled_by", .may_nearly_hold = true, .is_of_sets = true, .least_columns = 2},
    RuleTraits{.signal = "part_of_time", .may_nearly_hold = true, .least_columns = 2},
    RuleTraits{.signal = "empty_together", .least_columns = 2},
};

std::string predicate_of(const LearntRule& rule) {
  const Names others{rule.columns.begin() + 1, rule.columns.end()};
  switch (rule.form) {
    case RuleForm::filled:
      return "is filled";
    case RuleForm::one_sign:
      return rule.parameter > 0 ? "is 0 or more" : "is 0 or less";
    case RuleForm::whole:
      return "is a whole number";
    case RuleForm::in_reach:
      return fmt::format("is a number from {} to {}", short_number(rule.lower, 15), short_number(rule.upper, 15));
    case RuleForm::known_values:
      return "has a known value";
    case RuleForm::one_shape:
      return "has the shape " + rule.shape;
    case RuleForm::one_length:
      return "has " + counted(static_cast<std::size_t>(rule.parameter), "character");
    case RuleForm::one_case:
      return rule.parameter > 0 ? "is in capitals" : "is in small letters";
    case RuleForm::clean:
      return "is neither padded nor a placeholder";
    case RuleForm::unique:
      return "is unique";
    case RuleForm::rising:
      return "is newer than those of earlier nights";
    case RuleForm::ordered:
      return "does not pass " + others[0];
    case RuleForm::sum:
      return "is " + join(others, " + ");
    case RuleForm::product:
      return "is " + join(others, " * ");
    case RuleForm::settled:
      return "is the same for the same " + others[0];
    case RuleForm::date_part:
      return fmt::format("is the {} of {}", date_part_name(static_cast<TimePart>(rule.parameter)), others[0]);
    case RuleForm::empty_together:
      return "is empty just where " + others[0] + " is";
  }
  return {};
}

}  // namespace

const RuleTraits& traits_of(RuleForm form) { return k_traits.at(static_cast<std::size_t>(form)); }

std::optional<RuleForm> rule_form_of(std::string_view signal) {
  const auto* found = std::ranges::find(k_traits, signal, &RuleTraits::signal);
  return found != k_traits.end() ? std::optional{static_cast<RuleForm>(found - k_traits.begin())} : std::nullopt;
}

const char* date_part_name(TimePart part) {
  return std::array{"year", "month", "day", "hour"}.at(static_cast<std::size_t>(part));
}

TextId LearntRule::id() const {
  return text_id(fmt::format("{}\x1f{}\x1f{}\x1f{}", traits_of(form).signal, tidemark::lower(join(columns, "\x1f")),
                             parameter, shape));
}

bool LearntRule::is_like(RuleForm other, const Names& others) const {
  return form == other && std::ranges::equal(columns, others, {}, tidemark::lower, tidemark::lower);
}

std::string LearntRule::words() const { return columns[0] + " " + predicate_of(*this); }

bool RuleTally::is_refuted() const { return broken > std::max(1.0, k_refuting_share * rows); }

const RuleTally* find_rule(const RuleBook& book, TextId id) {
  const auto found = std::ranges::lower_bound(book, id, {}, &RuleTally::id);
  return found != book.end() && found->id == id ? &*found : nullptr;
}

}  // namespace tidemark
