#include "logic/watch/rule_book.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "logic/strategy/settling.hpp"
#include "logic/watch/rule_search.hpp"

namespace tidemark {
namespace {

using Code = SampledColumn::Code;

/// A rule that may nearly hold is proposed where no more of the rows break it.
constexpr double k_nearly = 0.03;
constexpr std::size_t k_most_known_values = 60;
/// A number may be so many times the largest that was seen.
constexpr double k_reach = 10;
/// Whole numbers from this one up that are all about as large are codes, and none is half of the least.
constexpr double k_least_code = 10'000;
/// Beyond so many for each column, and so many more, no rule between columns is proposed.
constexpr std::size_t k_rules_for_a_column = 8;
constexpr std::size_t k_spare_rules = 60;
/// The night on which a shift settles must still show it.
constexpr int k_nights_new = static_cast<int>(settling::k_nights) + 1;

double power_of_ten_below(double number) { return std::pow(10.0, std::floor(std::log10(number))); }

/// Without the cells that are no numbers.
std::vector<double> sorted_numbers(const SampledColumn& column) {
  std::vector<double> numbers;
  for (Code code = 1; code <= column.distinct(); ++code) {
    if (!std::isnan(column.number_of(code))) numbers.push_back(column.number_of(code));
  }
  std::ranges::sort(numbers);
  return numbers;
}

/// The bounds have one digit, so that they are nobody's cells.
void widen_reach(LearntRule& rule, const SampledColumn& column) {
  const double least = column.least();
  const double most = column.most();
  const double far = k_reach * std::max(-least, most);
  if (!(far > 0) || !std::isfinite(k_reach * far)) return;
  const double upper = std::ceil(far / power_of_ten_below(far)) * power_of_ten_below(far);
  const bool are_codes = least >= k_least_code && most <= k_reach * least && column.decimals() == 0;
  const double half = least / 2;
  const double lower = are_codes ? std::floor(half / power_of_ten_below(half)) * power_of_ten_below(half) : -upper;
  rule.lower = std::isfinite(rule.lower) ? std::min(rule.lower, lower) : lower;
  rule.upper = std::isfinite(rule.upper) ? std::max(rule.upper, upper) : upper;
}

/// To a round number near the night's ninth decile, since the ids of two nights mingle around midnight.
void raise_floor(LearntRule& rule, const SampledColumn& column) {
  const std::vector<double> numbers = sorted_numbers(column);
  if (numbers.size() < 2) return;
  const double spread = std::max(1.0, numbers[numbers.size() * 9 / 10] - numbers[numbers.size() / 10]);

  const double grain = std::max(10.0, power_of_ten_below(spread / 30));
  rule.lower = std::floor(numbers[numbers.size() * 9 / 10] / grain) * grain;
}

void take_in_values(LearntRule& rule, const SampledColumn& column, bool at_once) {
  if (column.distinct() > k_most_known_values && !at_once) return;
  for (Code code = 1; code <= column.distinct() && rule.values.size() <= k_most_known_values; ++code) {
    const TextId id = text_id(column.text_of(code));
    auto known = std::ranges::find(rule.values, id, &KnownValue::id);
    if (known == rule.values.end()) known = rule.values.insert(known, {id, {}, k_nights_new});
    known->nights_to_wait = at_once ? 0 : std::max(0, known->nights_to_wait - 1);
    if (!known->text && column.may_keep(code)) known->text = column.text_of(code);
  }
  for (KnownValue& known : rule.values) {
    if (!column.keeps_cells()) known.text.reset();
  }
  // One bad night may bring any number of them.
  if (rule.values.size() > k_most_known_values)
    std::erase_if(rule.values, [](const KnownValue& known) { return known.nights_to_wait > 0; });
}

/// What an established rule finds new is taken in only once it has lasted as long as a shift.
void evolve(RuleTally& tally, const SampledColumn& column) {
  const bool at_once = !tally.is_established() || tally.broken <= 1;
  if (tally.rule.form == RuleForm::known_values) take_in_values(tally.rule, column, at_once);
  if (tally.rule.form == RuleForm::rising) raise_floor(tally.rule, column);
  if (tally.rule.form == RuleForm::in_reach && (at_once || tally.nights_broken >= k_nights_new))
    widen_reach(tally.rule, column);
}

class BookKeeper {
 public:
  BookKeeper(const RowSample& sample, const ExactCounts& exact, double rows)
      : sample_{sample}, exact_{exact}, rows_{rows} {
    for (const SampledColumn& column : sample.columns) by_name_[lower(column.name())] = &column;
  }

  void carry(const RuleTally& before) {
    // One that has ended on the night before is there only to tell so.
    if (!before.is_established() && before.is_refuted() && before.rule.form != RuleForm::known_values) return;
    if (before.rule.values.size() > k_most_known_values) return;
    const std::vector<const SampledColumn*> columns = columns_of(before.rule);
    if (columns.empty()) {
      if (before.is_established()) keep({.rule = before.rule, .id = before.id, .nights_held = before.nights_held});
      return;
    }
    RuleTally tally = test_rule(before.rule, columns, sample_);
    if (const auto exact = exact_.find(tally.id); exact != exact_.end() && !sample_.is_whole) {
      tally.broken = exact->second;
      tally.rows = rows_;
    }
    tally.nights_broken = tally.broken > 1 ? before.nights_broken + 1 : 0;
    tally.nights_held = before.is_established() ? before.nights_held : tally.is_refuted() ? 0 : before.nights_held + 1;
    evolve(tally, *columns[0]);
    keep(std::move(tally));
  }

  void propose(const RuleCandidate& candidate) {
    LearntRule rule{candidate.form, {}, candidate.parameter, candidate.shape};
    for (const SampledColumn* column : candidate.columns) rule.columns.push_back(column->name());
    if (tallies_.contains(rule.id()) || holds(rule.form, rule.columns) || follows(rule)) return;
    const RuleTraits& traits = traits_of(rule.form);
    RuleTally tally = traits.evolves ? RuleTally{.rule = rule, .id = rule.id()}
                                     : test_rule(std::move(rule), candidate.columns, sample_);
    if (tally.broken > (traits.may_nearly_hold ? k_nearly * tally.rows : 0)) return;
    tally.nights_held = traits.evolves ? 0 : 1;
    evolve(tally, *candidate.columns[0]);
    keep(std::move(tally));
  }

  [[nodiscard]] bool is_full() const {
    return tallies_.size() >= k_rules_for_a_column * sample_.columns.size() + k_spare_rules;
  }

  RuleBook book() && {
    RuleBook book;
    for (auto& [id, tally] : tallies_) book.push_back(std::move(tally));
    return book;
  }

 private:
  /// None unless tonight has all of them, and of the right kinds.
  [[nodiscard]] std::vector<const SampledColumn*> columns_of(const LearntRule& rule) const {
    std::vector<const SampledColumn*> columns;
    std::vector<Kind> kinds;
    for (const std::string& name : rule.columns) {
      const auto found = by_name_.find(lower(name));
      if (found == by_name_.end()) return {};
      columns.push_back(found->second);
      kinds.push_back(found->second->kind());
    }
    return fits(rule.form, kinds) ? columns : std::vector<const SampledColumn*>{};
  }

  void keep(RuleTally tally) {
    const LearntRule& rule = tally.rule;
    if (traits_of(rule.form).is_of_sets && !sample_.is_whole && tally.rows != rows_) tally.broken = tally.rows = 0;
    if (!tally.is_refuted() && (tally.rows > 0 || !tally.is_established())) {
      holding_.emplace(rule.form, rule.columns);
      // A total is at least each part that is never below 0.
      for (std::size_t part = 1; rule.form == RuleForm::sum && part < rule.columns.size(); ++part)
        holding_.emplace(RuleForm::ordered, Names{rule.columns[part], rule.columns[0]});
    }
    tallies_[tally.id] = std::move(tally);
  }

  [[nodiscard]] bool holds(RuleForm form, const Names& columns) const { return holding_.contains({form, columns}); }

  /// A list of values settles their shape, and a shape its length. A new value may well have another.
  [[nodiscard]] bool follows(const LearntRule& rule) const {
    const bool is_listed = holds(RuleForm::known_values, rule.columns);
    return (rule.form == RuleForm::one_shape && is_listed) ||
           (rule.form == RuleForm::one_length && (is_listed || holds(RuleForm::one_shape, rule.columns)));
  }

  const RowSample& sample_;
  const ExactCounts& exact_;
  double rows_;
  std::map<std::string, const SampledColumn*> by_name_;
  std::map<TextId, RuleTally> tallies_;
  std::set<std::pair<RuleForm, Names>> holding_;
};

}  // namespace

RuleBook next_rule_book(const RuleBook& before, const RowSample& sample, const ExactCounts& exact, double rows) {
  BookKeeper keeper{sample, exact, rows};
  for (const RuleTally& tally : before) keeper.carry(tally);
  if (sample.rows() == 0) return std::move(keeper).book();
  for (const SampledColumn& column : sample.columns) {
    for (const RuleCandidate& candidate : candidates_of_column(column)) keeper.propose(candidate);
  }
  for (const RuleCandidate& candidate : candidates_between_columns(sample)) {
    if (!keeper.is_full()) keeper.propose(candidate);
  }
  return std::move(keeper).book();
}

}  // namespace tidemark
