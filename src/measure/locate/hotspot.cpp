#include "measure/locate/hotspot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "data/database/sql.hpp"
#include "logic/model/blame.hpp"
#include "logic/model/personal.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_columns_tried = 20;
/// A column that has more values in so many rows holds things, not segments.
constexpr double k_most_values = 60;
constexpr int k_rows_looked_at = 5'000;
/// Sorted rows can hide many more values from that look.
constexpr std::size_t k_most_parts = 50'000;
/// Of the rows. That most of a fault lies in most of the rows says nothing.
constexpr double k_largest_part = 0.7;

constexpr double k_least_offending = 0.6;
/// That so many of the offending rows fall into some part by accident.
constexpr double k_accident = 0.05;
/// In standard errors. One stray cell moves a part's mean by about one.
constexpr double k_least_difference = 4;

/// Of the rows that have a reading.
struct Tally {
  double rows = 0;
  double sum = 0;
  double squares = 0;
  double offending = 0;

  [[nodiscard]] double mean() const { return sum / rows; }
  [[nodiscard]] Tally without(const Tally& part) const {
    return {rows - part.rows, sum - part.sum, squares - part.squares, offending - part.offending};
  }
};

struct Part {
  const Column* column;  ///< Null for a file.
  std::string label;
  Tally tally;
};

std::vector<const Column*> segment_columns(Dataset& data, const Suspects& suspects) {
  std::vector<const Column*> columns;
  Names labels;
  Names counts;
  for (const Column& column : data.all_columns()) {
    if (column.is_object) continue;
    const bool is_category = column.kind() == Kind::text || column.kind() == Kind::boolean ||
                             (column.kind() == Kind::number && column.guess.whole);
    const bool has_many = column.stored_type.empty() && !column.has_few_values;
    if (!is_category || has_many || std::ranges::count(suspects.columns, &column) > 0) continue;
    labels.push_back(fmt::format("{} AS c{}", column.label(), columns.size()));
    counts.push_back(sql_double(fmt::format("count(DISTINCT c{})", columns.size())));
    columns.push_back(&column);
    if (columns.size() == 5 * k_most_columns_tried) break;
  }
  if (columns.empty()) return columns;
  const Row values = data.query(fmt::format("SELECT {} FROM (SELECT {} FROM {} AS source LIMIT {}) AS head",
                                            join(counts, ", "), join(labels, ", "), data.rows(), k_rows_looked_at))[0];
  std::vector<const Column*> few;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (values[i].number() <= k_most_values && few.size() < k_most_columns_tried) few.push_back(columns[i]);
  }
  return few;
}

class Search {
 public:
  Search(Dataset& data, const Suspects& suspects, bool may_quote_cells) : data_{data}, suspects_{suspects} {
    if (data.file_count() > 1) dimensions_.push_back(nullptr);
    if (may_quote_cells) std::ranges::copy(segment_columns(data, suspects), std::back_inserter(dimensions_));
  }

  std::optional<Hotspot> run(const std::optional<Slicing>& slicing) {
    if (dimensions_.empty()) return std::nullopt;
    for (const Row& row : data_.query(statement(slicing))) read(row);
    if (whole_.rows == 0 || parts_.size() >= k_most_parts) return std::nullopt;
    const Part* best = nullptr;
    for (const Part& part : parts_) {
      if (holds_the_fault(part) && (best == nullptr || rank(part) > rank(*best))) best = &part;
    }
    if (best == nullptr || is_private_part(*best)) return std::nullopt;
    Hotspot hotspot{.is_all = is_all_in(*best)};
    if (best->column != nullptr) {
      hotspot.segment = {{best->column->name, best->label}};
    } else {
      hotspot.file = data_.file_name(best->label);
    }
    return hotspot;
  }

 private:
  /// A label for each dimension, of which all but one or all are null, and then a Tally.
  [[nodiscard]] std::string statement(const std::optional<Slicing>& slicing) const {
    Names labels;
    Names names;
    for (const Column* column : dimensions_) {
      names.push_back("d" + std::to_string(names.size()));
      labels.push_back(
          fmt::format("coalesce({}, '') AS {}", column != nullptr ? column->label() : k_file_column, names.back()));
    }
    const std::string rows = dimensions_[0] == nullptr ? data_.rows_with_files() : data_.rows();
    return fmt::format(
        "SELECT {0}, {1}, sum(reading), sum(reading * reading), {2} FROM (SELECT {3}, {4} AS reading, "
        "CASE WHEN {5} THEN 1 END AS offending {6}) AS marked GROUP BY GROUPING SETS ((), ({7})) LIMIT {8}",
        join(names, ", "), sql_double("count(reading)"), sql_double("count(offending)"), join(labels, ", "),
        sql_double(suspects_.reading), suspects_.offending.empty() ? "false" : suspects_.offending,
        rows_in_question(data_, rows, slicing, suspects_, {}), join(names, "), ("), k_most_parts + 1);
  }

  void read(const Row& row) {
    const std::size_t at = dimensions_.size();
    const Tally tally{row[at].number(), row[at + 1].number_or(0), row[at + 2].number_or(0), row[at + 3].number()};
    const auto place = static_cast<std::size_t>(std::ranges::find_if_not(row, &Node::is_null) - row.begin());
    if (place >= at) {
      whole_ = tally;
    } else if (tally.rows > 0) {
      parts_.push_back({dimensions_[place], row[place].text(), tally});
    }
  }

  /// A hotspot is stored and sent.
  [[nodiscard]] bool is_private_part(const Part& part) const {
    if (part.column == nullptr) return false;
    Names labels;
    for (const Part& other : parts_) {
      if (other.column == part.column) labels.push_back(other.label);
    }
    const ColumnPrivacy privacy{part.column->name};
    return privacy.of(part.label) != Privacy::none || privacy.of_most(labels) != Privacy::none;
  }

  [[nodiscard]] double excess(const Tally& tally) const {
    const double value = suspects_.bounds_the_sum ? tally.mean() * whole_.rows : tally.mean();
    return std::max({0.0, value - suspects_.upper, suspects_.lower - value});
  }

  [[nodiscard]] bool is_all_in(const Part& part) const {
    return whole_.offending > 0 && part.tally.offending == whole_.offending;
  }

  [[nodiscard]] bool stands_out(const Part& part, const Tally& rest) const {
    const Tally& own = part.tally;
    if (!suspects_.offending.empty() && rest.offending <= (1 - k_least_offending) * whole_.offending) {
      // One bad row is always in some segment. Which file it is in is worth knowing all the same.
      if (part.column == nullptr || (own.offending == own.rows && own.rows > 1)) return true;
      const double share = own.rows / whole_.rows;
      if (is_all_in(part))
        return std::pow(share, own.offending - 1) * static_cast<double>(dimensions_.size()) < k_accident;
    }
    const double variance = std::max(0.0, own.squares / own.rows - own.mean() * own.mean());
    const double rest_variance = std::max(0.0, rest.squares / rest.rows - rest.mean() * rest.mean());
    const double error = std::sqrt(std::max(variance, rest_variance) / own.rows + rest_variance / rest.rows);
    return own.rows > 2 && std::abs(own.mean() - rest.mean()) > k_least_difference * error;
  }

  [[nodiscard]] bool holds_the_fault(const Part& part) const {
    const Tally rest = whole_.without(part.tally);
    const double largest = part.column == nullptr && is_all_in(part) ? 1 : k_largest_part;
    return rest.rows > 0 && part.tally.rows <= largest * whole_.rows && excess(whole_) > 0 &&
           explains(excess(whole_) - excess(rest), excess(whole_)) && stands_out(part, rest);
  }

  /// The part that has all of it, then the narrowest, then a file, and then the first column.
  [[nodiscard]] std::tuple<bool, double, double, std::string> rank(const Part& part) const {
    return {is_all_in(part), -part.tally.rows, part.column != nullptr ? -static_cast<double>(part.column->index) : 1,
            part.label};
  }

  Dataset& data_;
  const Suspects& suspects_;
  std::vector<const Column*> dimensions_;  // Null for the file.
  Tally whole_;
  std::vector<Part> parts_;
};

}  // namespace

std::optional<Hotspot> find_hotspot(Dataset& data, const std::optional<Slicing>& slicing, const Suspects& suspects,
                                    bool may_quote_cells) {
  if (suspects.reading.empty()) return std::nullopt;
  return Search{data, suspects, may_quote_cells}.run(slicing);
}

}  // namespace tidemark
