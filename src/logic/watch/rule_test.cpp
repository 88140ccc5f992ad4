#include "logic/watch/rule_test.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace tidemark {
namespace {

using Code = SampledColumn::Code;

bool has_letter_from(std::string_view text, char first, char last) {
  return std::ranges::any_of(text, [=](char c) { return c >= first && c <= last; });
}

/// 0 for what is not ASCII.
char shape_of_character(char c) {
  if (c < ' ' || c > '~') return 0;
  return is_digit(c) ? '9' : is_letter(c) ? 'A' : c;
}

/// For the rules that each value keeps or breaks alone.
bool value_breaks(const LearntRule& rule, const SampledColumn& column, Code code) {
  const double number = column.number_of(code);
  switch (rule.form) {
    case RuleForm::one_sign:
      return number * rule.parameter < 0;
    case RuleForm::whole:
      return number > std::floor(number);
    case RuleForm::in_reach:
      return std::isnan(number) || number < rule.lower || number > rule.upper;
    case RuleForm::rising:
      return number < rule.lower;
    default:
      return text_breaks(rule, column.text_of(code));
  }
}

/// Counts the rows that break one rule.
class Tester {
 public:
  Tester(RuleTally& tally, RuleColumns columns, const RowSample& sample)
      : tally_{tally}, rule_{tally.rule}, columns_{columns}, first_{*columns[0]}, sample_{sample} {}

  void run() {
    tally_.evidence = static_cast<double>(first_.filled());
    switch (rule_.form) {
      case RuleForm::filled:
        return count([&](std::size_t row) { return first_.code(row) == 0; });
      case RuleForm::unique:
        return count_repeats();
      case RuleForm::ordered:
        return relate([&](std::size_t own, std::size_t row) { return first_.number(own) > columns_[1]->number(row); });
      case RuleForm::sum:
        return relate_to_fold(std::plus{});
      case RuleForm::product:
        return relate_to_fold(std::multiplies{});
      case RuleForm::settled:
        return count_odd_pairs();
      case RuleForm::date_part:
        return count_wrong_parts();
      case RuleForm::empty_together:
        return relate(
            [&](std::size_t own, std::size_t row) { return (first_.code(own) == 0) != (columns_[1]->code(row) == 0); });
      default:
        return count_values();
    }
  }

 private:
  template <class Test>
  void count(const Test& breaks) {
    for (std::size_t row = 0; row < sample_.rows(); ++row) {
      if (!breaks(row)) continue;
      ++tally_.broken;
      if (sample_.is_whole) tally_.which_rows += sample_.row_ids[row];
    }
  }

  /// `breaks` takes the row of the first column's cell, and that of the others.
  template <class Test>
  void relate(const Test& breaks) {
    count([&](std::size_t row) { return breaks(row, row); });
    tally_.evidence = 0;
    for (std::size_t row = 0; row < sample_.rows(); ++row)
      tally_.evidence += breaks(stranger_to(row, sample_.rows()), row) ? 1 : 0;
  }

  template <class Fold>
  void relate_to_fold(const Fold& fold) {
    relate([&](std::size_t own, std::size_t row) {
      double result = columns_[1]->number(row);
      for (const SampledColumn* other : columns_.subspan(2)) result = fold(result, other->number(row));
      return std::abs(result - first_.number(own)) > rule_.parameter;
    });
  }

  void count_values() {
    std::vector<bool> breaks{false};
    for (Code code = 1; code <= first_.distinct(); ++code) breaks.push_back(value_breaks(rule_, first_, code));
    count([&](std::size_t row) { return breaks[first_.code(row)]; });
  }

  void count_repeats() {
    std::vector<bool> was_seen(first_.distinct() + 1);
    count([&](std::size_t row) {
      const Code code = first_.code(row);
      const bool is_repeat = was_seen[code];
      was_seen[code] = code != 0;
      return is_repeat;
    });
  }

  void count_wrong_parts() {
    const SampledColumn& time = *columns_[1];
    std::vector<double> parts;
    for (Code code = 0; code <= time.distinct(); ++code)
      parts.push_back(part_of_time(static_cast<TimePart>(rule_.parameter), time.number_of(code), sample_.zone));
    count([&](std::size_t row) { return std::abs(parts[time.code(row)] - first_.number(row)) > 0; });
  }

  /// For each code of the second column, the first's that most of its rows have, if any has most.
  [[nodiscard]] std::vector<Code> usual_partners() const {
    std::vector<Code> usual(columns_[1]->distinct() + 1);
    std::vector<int> lead(usual.size());
    for (std::size_t row = 0; row < sample_.rows(); ++row) {
      const Code by = columns_[1]->code(row);
      if (by == 0 || first_.code(row) == 0) continue;
      if (lead[by] == 0) usual[by] = first_.code(row);
      lead[by] += usual[by] == first_.code(row) ? 1 : -1;
    }
    return usual;
  }

  void count_odd_pairs() {
    const std::vector<Code> usual = usual_partners();
    relate([&](std::size_t own, std::size_t row) {
      const Code by = columns_[1]->code(row);
      return columns_[1]->count_of(by) > 1 && usual[by] != 0 && first_.code(own) != 0 && first_.code(own) != usual[by];
    });
  }

  RuleTally& tally_;
  const LearntRule& rule_;
  RuleColumns columns_;
  const SampledColumn& first_;
  const RowSample& sample_;
};

}  // namespace

bool fits(RuleForm form, std::span<const Kind> kinds) {
  const auto are_all = [&](Kind kind) { return std::ranges::count(kinds, kind) == std::ssize(kinds); };
  switch (form) {
    case RuleForm::filled:
    case RuleForm::unique:
    case RuleForm::settled:
    case RuleForm::empty_together:
      return true;

    case RuleForm::ordered:
      return are_all(Kind::number) || are_all(Kind::time);
    case RuleForm::date_part:
      return kinds[0] == Kind::number && kinds[1] == Kind::time;
    default:
      return are_all(traits_of(form).is_of_text ? Kind::text : Kind::number);
  }
}

RuleTally test_rule(LearntRule rule, RuleColumns columns, const RowSample& sample) {
  RuleTally tally{.rule = std::move(rule), .rows = static_cast<double>(sample.rows())};
  tally.id = tally.rule.id();
  Tester{tally, columns, sample}.run();
  return tally;
}

bool text_breaks(const LearntRule& rule, std::string_view text) {
  switch (rule.form) {
    case RuleForm::known_values:
      return std::ranges::none_of(rule.values, [id = text_id(text)](const KnownValue& known) {
        return known.id == id && known.nights_to_wait == 0;
      });
    case RuleForm::one_shape:
      return !std::ranges::equal(text, rule.shape, {}, shape_of_character);
    case RuleForm::one_length:
      return static_cast<double>(code_points(text)) != rule.parameter;
    case RuleForm::one_case:
      return rule.parameter > 0 ? has_letter_from(text, 'a', 'z') : has_letter_from(text, 'A', 'Z');
    default:
      return text.starts_with(' ') || text.ends_with(' ') || is_placeholder(text);
  }
}

std::string exact_shape_of(std::string_view text) {
  std::string shape;
  std::ranges::transform(text, std::back_inserter(shape), shape_of_character);
  return shape.find('\0') == std::string::npos ? shape : "";
}

double part_of_time(TimePart part, double millis, const Zone& zone) {
  if (std::isnan(millis)) return millis;
  const auto wall = zone.wall(from_millis(millis)).time_since_epoch();
  const auto days = std::chrono::floor<std::chrono::days>(wall);
  const std::chrono::year_month_day date{std::chrono::sys_days{days}};
  switch (part) {
    case TimePart::year:
      return static_cast<int>(date.year());
    case TimePart::month:
      return static_cast<unsigned>(date.month());
    case TimePart::day:
      return static_cast<unsigned>(date.day());
    case TimePart::hour:
      return static_cast<double>(std::chrono::floor<std::chrono::hours>(wall - days).count());
  }
  return millis;
}

}  // namespace tidemark
