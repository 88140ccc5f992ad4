#include <algorithm>
#include <cmath>

#include "logic/watch/rule_search.hpp"

namespace tidemark {
namespace {

using Code = SampledColumn::Code;

constexpr Code k_few_values = 40;
constexpr std::size_t k_longest_code = 40;
constexpr double k_least_long_id = 1'000;
constexpr double k_gaps_in_a_run = 20;

/// One that most rows share, if any is. The first is as likely as any other to be it, and the last a second chance.
std::vector<std::string_view> likely_values(const SampledColumn& column) {
  return {column.text_of(1), column.text_of(column.distinct())};
}

/// Measurements, counts and times differ by chance, and repeat once there are enough of them. Ids are text, long
/// numbers, or a run of numbers with few gaps.
bool may_name_rows(const SampledColumn& column) {
  if (column.distinct() != column.filled() || column.filled() < 2) return false;
  if (column.kind() != Kind::number) return column.kind() == Kind::text;
  const double least = column.least();
  const double most = column.most();
  const bool is_run = most - least <= k_gaps_in_a_run * static_cast<double>(column.filled());
  return (is_run || least >= k_least_long_id || most >= k_least_long_id * k_least_long_id) && column.decimals() == 0;
}

void add_for_text(const SampledColumn& column, std::vector<RuleCandidate>& found) {
  found.push_back({RuleForm::clean, {&column}});
  if (column.distinct() <= k_few_values) found.push_back({RuleForm::known_values, {&column}});
  for (const std::string_view text : likely_values(column)) {
    const std::string shape = exact_shape_of(text);
    if (shape.empty() || shape.size() > k_longest_code) continue;
    found.push_back({RuleForm::one_shape, {&column}, 0, shape});
    if (contains(shape, "A")) found.push_back({RuleForm::one_case, {&column}, text == lower(text) ? -1.0 : 1.0});
  }
  for (const std::string_view text : likely_values(column)) {
    if (text.size() <= k_longest_code)
      found.push_back({RuleForm::one_length, {&column}, static_cast<double>(code_points(text))});
  }
}

void add_for_numbers(const SampledColumn& column, std::vector<RuleCandidate>& found) {
  double sum = 0;
  double others_than_zero = 0;
  for (Code code = 1; code <= column.distinct(); ++code) {
    if (!(std::abs(column.number_of(code)) > 0)) continue;
    sum += column.number_of(code);
    others_than_zero += column.count_of(code);
  }
  if (others_than_zero == 0) return;
  found.push_back({RuleForm::one_sign, {&column}, sum > 0 ? 1.0 : -1.0});
  // What is mostly 0, as rain is, says little of how far it may go.
  if (2 * others_than_zero > static_cast<double>(column.filled())) found.push_back({RuleForm::in_reach, {&column}});
  if (column.decimals() > 0) return;
  found.push_back({RuleForm::whole, {&column}});
  if (may_name_rows(column) && column.keeps_cells()) found.push_back({RuleForm::rising, {&column}});
}

}  // namespace

std::vector<RuleCandidate> candidates_of_column(const SampledColumn& column) {
  if (column.filled() == 0) return {};
  std::vector<RuleCandidate> found{{RuleForm::filled, {&column}}};
  if (may_name_rows(column)) found.push_back({RuleForm::unique, {&column}});
  if (column.kind() == Kind::text) add_for_text(column, found);
  if (column.kind() == Kind::number) add_for_numbers(column, found);
  return found;
}

}  // namespace tidemark
