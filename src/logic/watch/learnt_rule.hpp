#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "logic/watch/text_id.hpp"

namespace tidemark {

/// What a rule says. It is about the first of its columns, and but for `filled` and `empty_together` an empty cell
/// breaks none.
enum class RuleForm {
  filled,
  one_sign,  ///< That of its parameter, or 0.
  whole,
  in_reach,  ///< Within its bounds.
  known_values,
  one_shape,
  one_length,  ///< Its parameter.
  one_case,    ///< Capitals if its parameter is 1, and else small letters.
  clean,       ///< Neither padded nor a placeholder.
  unique,
  rising,   ///< From its lower bound up, which earlier nights did not pass.
  ordered,  ///< At most the second column.
  sum,      ///< Of the other columns, give or take its parameter.
  product,
  settled,    ///< By the second column.
  date_part,  ///< Of the second column. Its parameter is a TimePart.
  empty_together
};

enum class TimePart { year, month, day, hour };

/// What goes for all the rules of a form.
struct RuleTraits {
  const char* signal;            ///< Its row in the table of signals.
  bool may_nearly_hold = false;  ///< It is still worth judging where a few rows break it each night.
  bool evolves = false;          ///< Its bounds or values follow the nights.
  bool is_of_sets = false;       ///< Rows break it only together, so a sample says little.
  bool is_of_text = false;       ///< Each cell keeps or breaks it alone, by its text.
  std::size_t least_columns = 1;
};

[[nodiscard]] const RuleTraits& traits_of(RuleForm form);
/// Nothing for a signal that is no rule's.
[[nodiscard]] std::optional<RuleForm> rule_form_of(std::string_view signal);
[[nodiscard]] const char* date_part_name(TimePart part);

struct KnownValue {
  TextId id = 0;
  std::optional<std::string> text{};  ///< Nothing until it may be kept.
  int nights_to_wait = 0;             ///< It is still new on so many more of the nights that have it.
};

struct LearntRule {
  RuleForm form = RuleForm::filled;
  Names columns{};
  double parameter = 0;
  std::string shape{};  ///< With A for each letter and 9 for each digit.
  // These evolve, and it stays the same rule.
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  std::vector<KnownValue> values{};

  [[nodiscard]] TextId id() const;
  /// Whether it is of that form and about those columns, without regard to case.
  [[nodiscard]] bool is_like(RuleForm other, const Names& others) const;
  /// Such as "total is net + tax".
  [[nodiscard]] std::string words() const;
};

/// A rule is judged by once it has held on so many nights. Until then a night that refutes it merely ends it.
constexpr int k_nights_of_a_rule = 10;

/// How one night has kept a rule.
struct RuleTally {
  LearntRule rule{};  ///< As it stands for the next night.
  TextId id = 0;      ///< The rule's.
  double broken = 0;
  double rows = 0;        ///< That were held to it. 0 where it could not be tested.
  double evidence = 0;    ///< The sampled rows that would have broken it, were it a coincidence.
  int nights_held = 0;    ///< Up to `k_nights_of_a_rule`, where it stays.
  int nights_broken = 0;  ///< In a row, by more than one row.
  TextId which_rows = 0;  ///< A digest of those that broke it, if all were seen. It is not stored.

  [[nodiscard]] bool is_refuted() const;
  [[nodiscard]] bool is_established() const { return nights_held >= k_nights_of_a_rule; }
};

/// In the order of their ids.
using RuleBook = std::vector<RuleTally>;

/// Null if it has none.
[[nodiscard]] const RuleTally* find_rule(const RuleBook& book, TextId id);

}  // namespace tidemark
