#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "logic/watch/rule_search.hpp"

namespace tidemark {
namespace {

using Code = SampledColumn::Code;
using Columns = std::vector<const SampledColumn*>;

/// A first look takes no more rows than this.
constexpr std::size_t k_rows_for_order = 500;
constexpr std::size_t k_rows_for_pairs = 4'000;
constexpr std::size_t k_rows_for_sums = 32;
/// Of mixed rows, so many must break an order or a pairing. Otherwise it only says that two columns are unalike.
constexpr double k_least_chance = 0.05;
/// A sum has any two or three of the neighbours, or up to so many that stand in a row.
constexpr std::size_t k_most_parts_in_a_row = 12;

template <class Test>
Columns columns_that(const RowSample& sample, const Test& test) {
  Columns found;
  for (const SampledColumn& column : sample.columns) {
    if (test(column)) found.push_back(&column);
  }
  return found;
}

/// Their places, without `own`.
std::vector<std::size_t> neighbours_of(std::size_t own, std::size_t all) {
  const std::size_t end = std::min(all, std::max(own + k_neighbours / 2, k_neighbours) + 1);
  std::vector<std::size_t> places;
  for (std::size_t place = end - std::min(end, k_neighbours + 1); place < end; ++place) {
    if (place != own) places.push_back(place);
  }
  return places;
}

std::size_t step_for(std::size_t rows, std::size_t wanted) { return (rows + wanted - 1) / wanted; }

/// Finds each pair of neighbours for which a transitive relation `holds`, but those that follow from two others.
template <class Holds>
void add_links(RuleForm form, const Columns& columns, const Holds& holds, std::vector<RuleCandidate>& found) {
  std::vector<std::set<std::size_t>> links(columns.size());
  for (std::size_t a = 0; a < columns.size(); ++a) {
    for (const std::size_t b : neighbours_of(a, columns.size())) {
      if (holds(*columns[a], *columns[b])) links[a].insert(b);
    }
  }
  for (std::size_t a = 0; a < columns.size(); ++a) {
    for (const std::size_t b : std::set{links[a]}) {
      const auto leads_there = [&](std::size_t between) {
        return links[between].contains(b) && columns[between]->filled() == columns[between]->codes().size();
      };
      if (std::ranges::any_of(links[a], leads_there)) {
        links[a].erase(b);
      } else {
        found.push_back({form, {columns[a], columns[b]}});
      }
    }
  }
}

bool seems_ordered(const SampledColumn& a, const SampledColumn& b) {
  const std::size_t rows = a.codes().size();
  double tried = 0;
  double by_chance = 0;
  for (std::size_t row = 0; row < rows; row += step_for(rows, k_rows_for_order)) {
    if (a.number(row) > b.number(row)) return false;
    ++tried;
    by_chance += a.number(stranger_to(row, rows)) > b.number(row) ? 1 : 0;
  }
  return by_chance >= k_least_chance * tried;
}

bool seems_settled(const SampledColumn& column, const SampledColumn& by) {
  if (by.distinct() == by.filled() || column.distinct() > by.distinct() + by.distinct() / 4 + 1) return false;
  const std::size_t all = by.codes().size();
  const std::size_t rows = std::min(all, k_rows_for_pairs);
  std::vector<Code> partners(by.distinct() + 1);
  std::size_t misses = 0;
  double by_chance = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (by.code(row) == 0 || column.code(row) == 0) continue;
    Code& partner = partners[by.code(row)];
    if (partner == 0) {
      partner = column.code(row);
      continue;
    }
    if (partner != column.code(row) && ++misses > rows / 25) return false;
    by_chance += column.code(stranger_to(row, all)) != partner ? 1 : 0;
  }
  // Where nearly all rows have one value, few are odd under any pairing.
  return by_chance >= std::max(k_least_chance * static_cast<double>(rows), 10 * static_cast<double>(misses));
}

/// Tries sums and products on a few rows.
class Arithmetic {
 public:
  Arithmetic(Columns columns, std::size_t rows) : columns_{std::move(columns)} {
    for (const SampledColumn* column : columns_) {
      std::vector<double>& numbers = numbers_.emplace_back();
      for (std::size_t row = 0; row < rows; row += step_for(rows, k_rows_for_sums))
        numbers.push_back(column->number(row));
      units_.push_back(std::pow(10.0, -column->decimals()));
    }
  }

  void add_to(std::vector<RuleCandidate>& found) const {
    for (std::size_t result = 0; result < columns_.size(); ++result) {
      const std::vector<std::size_t> near = neighbours_of(result, columns_.size());
      for (const RuleForm form : {RuleForm::sum, RuleForm::product}) {
        const std::vector<std::size_t> parts = fewest_parts(form, result, near);
        if (parts.empty()) continue;
        Columns columns{columns_[result]};
        for (const std::size_t part : parts) columns.push_back(columns_[part]);
        found.push_back({form, columns, rounded_once(result)});
        if (units_[result] < 1) found.push_back({form, columns, tolerance(result, parts.size())});
      }
    }
  }

 private:
  using Parts = std::span<const std::size_t>;

  [[nodiscard]] double rounded_once(std::size_t result) const { return units_[result] * 51 / 100; }
  /// Each part may have been rounded on its own, unless the numbers are whole.
  [[nodiscard]] double tolerance(std::size_t result, std::size_t parts) const {
    return rounded_once(result) * static_cast<double>(units_[result] < 1 ? parts + 1 : 1);
  }

  [[nodiscard]] bool seems(RuleForm form, std::size_t result, Parts parts) const {
    const double neutral = form == RuleForm::sum ? 0 : 1;
    const double allowed = tolerance(result, parts.size());
    const std::size_t rows = numbers_[result].size();
    std::size_t misses = 0;
    std::size_t hits = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      double folded = neutral;
      for (const std::size_t part : parts)
        folded = form == RuleForm::sum ? folded + numbers_[part][row] : folded * numbers_[part][row];
      const double error = std::abs(folded - numbers_[result][row]);
      if (error > allowed && ++misses > rows / 12) return false;
      hits += error <= allowed && std::abs(folded) > allowed ? 1 : 0;
    }
    const auto has_a_say = [&](std::size_t part) {
      return std::ranges::any_of(numbers_[part], [&](double number) { return std::abs(number - neutral) > allowed; });
    };
    return 3 * hits >= rows && std::ranges::all_of(parts, has_a_say);
  }

  /// Empty if there are none.
  [[nodiscard]] std::vector<std::size_t> fewest_parts(RuleForm form, std::size_t result, Parts near) const {
    for (std::size_t a = 0; a < near.size(); ++a) {
      for (std::size_t b = a + 1; b < near.size(); ++b) {
        if (seems(form, result, std::array{near[a], near[b]})) return {near[a], near[b]};
      }
    }
    return form == RuleForm::sum ? longer_sum(result, near) : std::vector<std::size_t>{};
  }

  [[nodiscard]] std::vector<std::size_t> longer_sum(std::size_t result, Parts near) const {
    for (std::size_t a = 0; a < near.size(); ++a) {
      for (std::size_t b = a + 1; b < near.size(); ++b) {
        for (const std::size_t third : near.subspan(b + 1)) {
          if (seems(RuleForm::sum, result, std::array{near[a], near[b], third})) return {near[a], near[b], third};
        }
      }
    }
    for (std::size_t count = 4; count <= k_most_parts_in_a_row; ++count) {
      for (std::size_t first = 0; first + count <= near.size(); ++first) {
        const Parts parts = near.subspan(first, count);
        if (seems(RuleForm::sum, result, parts)) return {parts.begin(), parts.end()};
      }
    }
    return {};
  }

  Columns columns_;
  std::vector<std::vector<double>> numbers_;
  std::vector<double> units_;  // Of each column's last digit.
};

void add_date_parts(const RowSample& sample, std::vector<RuleCandidate>& found) {
  Columns times = columns_that(sample, [](const SampledColumn& one) { return one.kind() == Kind::time; });
  times.resize(std::min(times.size(), k_neighbours));
  const std::size_t step = step_for(sample.rows(), k_rows_for_sums);
  const auto seems_part = [&](const SampledColumn& column, const SampledColumn& time, TimePart part) {
    for (std::size_t row = 0; row < sample.rows(); row += step) {
      if (column.number(row) != part_of_time(part, time.number(row), sample.zone)) return false;
    }
    return true;
  };
  for (const SampledColumn& column : sample.columns) {
    // One value is the month of any time near it, until the month ends. Another signal holds it to the night's date.
    if (column.distinct() < 2) continue;
    for (const TimePart part : {TimePart::year, TimePart::month, TimePart::day, TimePart::hour}) {
      const auto whole = std::ranges::find_if(times, [&](const SampledColumn* time) {
        return column.kind() == Kind::number && seems_part(column, *time, part);
      });
      if (whole != times.end()) found.push_back({RuleForm::date_part, {&column, *whole}, static_cast<double>(part)});
    }
  }
}

void add_empty_together(const RowSample& sample, std::vector<RuleCandidate>& found) {
  std::map<std::vector<bool>, const SampledColumn*> first_with;
  for (const SampledColumn& column : sample.columns) {
    if (column.filled() == 0 || column.filled() == sample.rows()) continue;
    const auto [first, is_new] = first_with.try_emplace({column.codes().begin(), column.codes().end()}, &column);
    if (!is_new) found.push_back({RuleForm::empty_together, {&column, first->second}});
  }
}

}  // namespace

std::vector<RuleCandidate> candidates_between_columns(const RowSample& sample) {
  const auto varied = [&](std::optional<Kind> kind) {
    return columns_that(sample, [&](const SampledColumn& one) {
      return one.distinct() > 1 && one.kind() == kind.value_or(one.kind());
    });
  };
  std::vector<RuleCandidate> found;
  Arithmetic{varied(Kind::number), sample.rows()}.add_to(found);
  add_date_parts(sample, found);
  add_empty_together(sample, found);
  add_links(RuleForm::settled, varied(std::nullopt), seems_settled, found);
  for (const Kind kind : {Kind::time, Kind::number}) add_links(RuleForm::ordered, varied(kind), seems_ordered, found);
  return found;
}

}  // namespace tidemark
