#include "measure/profiler/table_profiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "measure/analyzer/planner.hpp"
#include "measure/profiler/cell_reading.hpp"

namespace tidemark {
namespace {

/// A sample has from half of this to all of it. A share of 1% in it is then right within a tenth.
constexpr double k_most_sampled_rows = 20'000;
constexpr double k_most_sampled_segment_rows = 4'000;
constexpr double k_most_sampled_cells = 4'000'000;
constexpr std::size_t k_most_watched_segments = 200;
/// A sample with less than this share of the distinct rows that were aimed at is taken again, more densely.
constexpr double k_thinnest_sample = 1.0 / 16;

/// One group's sample while it is being read.
struct Sample {
  std::vector<CellCounts> cells{};
  std::unordered_map<std::int64_t, std::int64_t> rows{};  ///< By their hashes.
};

/// A sample takes the hashes that end in most zeros, so those are ranked first, and are in a sample of any rate.
std::vector<std::uint32_t> row_marks_of(const Sample& sample) {
  std::vector<std::uint32_t> marks;
  marks.reserve(sample.rows.size());
  for (const auto& [hash, count] : sample.rows) {
    std::uint32_t reversed = 0;
    for (unsigned bit = 0; bit < 32; ++bit) reversed = reversed << 1U | (static_cast<std::uint32_t>(hash) >> bit & 1U);
    marks.push_back(reversed);
  }
  const auto end = marks.begin() + static_cast<std::ptrdiff_t>(std::min(marks.size(), k_row_marks));
  std::ranges::partial_sort(marks, end);
  return {marks.begin(), end};
}

class TableProfiler {
 public:
  TableProfiler(Dataset& data, const std::vector<const Column*>& columns, const std::vector<const Column*>& by,
                const ProfileOptions& options)
      : data_{data}, columns_{columns}, by_{by}, options_{options} {
    for (const Column* column : columns) usage_[column->index] = {.as_key = true};
    for (const Column* column : by) usage_[column->index] = {.as_key = true};
  }

  ProfiledGroups run() {
    // Each void count has settled a guess or mended a file, and there are only so many of those.
    while (!count()) continue;
    SampleRates rates = first_rates();
    do take_sample(rates);
    while (thicken(rates));
    return std::move(groups_);
  }

 private:
  /// False if the scan has disproved what was assumed about the columns.
  bool count() {
    sql_.emplace(data_, columns_, by_, options_.slicing, usage_, options_.unwatched);
    const Names audit = data_.audit(usage_);
    const std::size_t most = options_.slicing ? k_max_groups : k_most_watched_segments;
    Table table;
    try {
      table = data_.query(sql_->totals(audit, most + 1));
    } catch (const QueryError& failure) {
      if (data_.recover(failure) || data_.confirm(usage_)) return false;
      throw;
    }
    std::vector<double> audited(audit.size());
    for (const Row& row : table) {
      for (std::size_t i = 0; i < audit.size(); ++i) audited[i] += row[row.size() - audit.size() + i].number_or(0);
    }
    if (data_.settle(usage_, audited)) return false;
    for (const Row& row : table) add_group(row);
    refuse_crowded();
    return true;
  }

  void add_group(const Row& row) {
    auto cell = row.begin() + 1;
    ProfiledGroup found{{from_millis((cell++)->number())}};
    while (found.group.segment.size() < by_.size()) found.group.segment.push_back((cell++)->text());
    found.table.rows = (cell++)->number();
    found.table.fingerprint = (cell++)->number_or(0);
    for (const Column* column : columns_)
      found.table.columns.push_back({column->name, kind_for_watch(*column), (cell++)->number()});
    if (found.group.period == k_no_time) {
      if (by_.empty())
        data_.notice(fmt::format("{}: left out {} without a time", data_.name(),
                                 counted(static_cast<std::size_t>(found.table.rows), "row")));
    } else if (found.table.rows > 0) {
      groups_[row[0].text()] = std::move(found);
    }
  }

  void refuse_crowded() const {
    std::set<Names> segments;
    for (const auto& [label, found] : groups_) segments.insert(found.group.segment);
    if (segments.size() <= k_most_watched_segments) return;
    throw WatchError{{{data_.name()},
                      "the watch's 'by' makes more than the limit of " + counted(k_most_watched_segments, "segment"),
                      "segment by a column that has fewer values, or name it as the key"}};
  }

  [[nodiscard]] double most_sampled() const {
    return std::min(by_.empty() ? k_most_sampled_rows : k_most_sampled_segment_rows,
                    k_most_sampled_cells / static_cast<double>(columns_.size()));
  }

  /// Powers of two, so that a table which grows keeps half of its sample.
  [[nodiscard]] SampleRates first_rates() const {
    SampleRates rates;
    for (const auto& [label, found] : groups_) {
      if (found.table.rows > most_sampled())
        rates[label] = static_cast<std::int64_t>(
            std::bit_ceil(static_cast<std::uint64_t>(std::ceil(found.table.rows / most_sampled()))));
    }
    return rates;
  }

  /// A row is sampled with all its repeats, so a table of few distinct rows needs more of them. True if any group does.
  bool thicken(SampleRates& rates) const {
    bool changed = false;
    for (auto& [label, rate] : rates) {
      const double distinct = groups_.at(label).table.distinct;
      if (distinct >= most_sampled() * k_thinnest_sample) continue;
      rate /=
          static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(most_sampled() / 2 / (distinct + 1))));
      changed = true;
    }
    std::erase_if(rates, [](const auto& entry) { return entry.second <= 1; });
    return changed;
  }

  void take_sample(const SampleRates& rates) {
    if (groups_.empty()) return;
    for (auto& [label, found] : groups_) {
      found.table.sampled = found.table.distinct = 0;
      for (ColumnProfile& column : found.table.columns) column = {column.name, column.kind, column.filled};
    }
    data_.shows_rows() ? sample_here(rates) : sample_there(rates);
  }

  /// Hands each row, but for its label, to `add`. Only one group's sample is held at a time.
  template <class Add>
  void read_groups(const std::string& sql, const Add& add) {
    std::string label;
    Sample sample;
    data_.stream(sql, [&](ValueRow row) {
      if (sample.cells.empty() || std::get<std::string_view>(row[0]) != label) {
        finish(label, std::exchange(sample, {std::vector<CellCounts>(sql_->sampled_columns().size() + 1)}));
        label = text_of(row[0]);
      }
      add(row.subspan(1), sample);
    });
    finish(label, sample);
  }

  void sample_here(const SampleRates& rates) {
    std::string text;
    read_groups(sql_->sample_rows(rates), [&](ValueRow row, Sample& sample) {
      ++sample.rows[std::get<std::int64_t>(row[0])];
      for (std::size_t i = 1; i < row.size(); ++i) {
        if (const auto* cell = std::get_if<std::string_view>(&row[i])) ++sample.cells[i - 1][text.assign(*cell)];
      }
    });
  }

  void sample_there(const SampleRates& rates) {
    for (const Row& row : data_.query(sql_->sample_repeats(rates))) {
      const auto found = groups_.find(row[0].text());
      if (found == groups_.end()) continue;
      TableProfile& table = found->second.table;
      table.sampled = row[1].number();
      table.distinct = row[2].number();
      table.all_twice = row[3].number() == 0;
    }
    if (sql_->sampled_columns().empty()) return;
    read_groups(sql_->sample_cells(rates), [](ValueRow row, Sample& sample) {
      sample.cells.at(static_cast<std::size_t>(number_of(row[0]).value()) - 1)[text_of(row[1])] +=
          number_of(row[2]).value();
    });
  }

  void finish(const std::string& label, const Sample& sample) {
    const auto found = groups_.find(label);
    if (found == groups_.end()) return;
    TableProfile& table = found->second.table;
    if (!sample.rows.empty()) {
      table.distinct = static_cast<double>(sample.rows.size());
      table.all_twice = std::ranges::all_of(sample.rows, [](const auto& row) { return row.second % 2 == 0; });
      for (const auto& [hash, count] : sample.rows) table.sampled += static_cast<double>(count);
      if (by_.empty()) table.row_marks = row_marks_of(sample);
    }
    const Timestamp around = options_.slicing ? found->second.group.period : options_.around;
    auto counts = sample.cells.begin();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i]->kind() == Kind::other) continue;
      summarise(*counts++, cell_reading(data_, *columns_[i], around, options_.keeps_cells_of(*columns_[i])),
                table.columns[i]);
    }
  }

  Dataset& data_;
  const std::vector<const Column*>& columns_;
  const std::vector<const Column*>& by_;
  const ProfileOptions& options_;
  Usage usage_;
  std::optional<ProfileSql> sql_;
  ProfiledGroups groups_;
};

}  // namespace

ProfiledGroups profile_groups(Dataset& data, const std::vector<const Column*>& columns,
                              const std::vector<const Column*>& by, const ProfileOptions& options) {
  return TableProfiler{data, columns, by, options}.run();
}

}  // namespace tidemark
