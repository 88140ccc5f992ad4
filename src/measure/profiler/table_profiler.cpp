#include "measure/profiler/table_profiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "base/side_by_side.hpp"
#include "measure/analyzer/planner.hpp"
#include "measure/profiler/cell_reading.hpp"
#include "measure/profiler/group_sample.hpp"
#include "measure/profiler/rule_counter.hpp"
#include "measure/profiler/sample_tap.hpp"

namespace tidemark {
namespace {

/// A sample has from half of this to all of it. A share of 1% in it is then right within a tenth.
constexpr double k_most_sampled_rows = 20'000;
constexpr double k_most_sampled_segment_rows = 4'000;
constexpr double k_most_sampled_cells = 4'000'000;
constexpr std::size_t k_most_watched_segments = 200;
/// A sample with less than this share of the distinct rows that were aimed at is taken again, more densely.
constexpr double k_thinnest_sample = 1.0 / 16;

/// So many of a server's rows are fetched to propose rules from.
constexpr double k_most_fetched_rows = 1'000;

constexpr double k_cells_for_threads = 10'000;
/// As `ProfileSql` labels a table that has no periods and no segments.
constexpr const char* k_label_of_all_rows = "0";

class TableProfiler {
 public:
  TableProfiler(Dataset& data, const std::vector<const Column*>& columns, const std::vector<const Column*>& by,
                const ProfileOptions& options)
      : data_{data}, columns_{columns}, by_{by}, options_{options} {
    for (const Column* column : columns) usage_[column->index] = {.as_key = true};
    for (const Column* column : by) usage_[column->index] = {.as_key = true};
  }

  ProfiledGroups run() {
    if (const auto held = is_whole_table() ? data_.held_rows() : nullptr) return profile_held(*held);
    // Each void count has settled a guess or mended a file, and there are only so many of those.
    while (!count()) continue;
    SampleRates rates = rates_for(most_sampled());
    do take_sample(rates);
    while (thicken(rates));
    if (learns_rules() && !data_.shows_rows()) fetch_for_rules();
    if (learns_rules() && groups_.size() > 1 && has_thin_sample_) count_rules_afterwards();
    return std::move(groups_);
  }

 private:
  /// Who wants no cell shown wants no row to leave a server.
  [[nodiscard]] bool learns_rules() const {
    return options_.rules && by_.empty() && (data_.shows_rows() || options_.keeps_cells);
  }

  [[nodiscard]] bool is_one_night() const {
    const std::optional<Slicing>& slicing = options_.slicing;
    return by_.empty() &&
           (!slicing || (slicing->range.from != Timestamp::min() &&
                         data_.engine().zone().next_period(slicing->range.from, slicing->period) > slicing->range.to));
  }

  [[nodiscard]] bool is_whole_table() const {
    const auto address = [](const Column& column) { return &column; };
    return !options_.slicing && by_.empty() && std::ranges::equal(columns_, data_.all_columns(), {}, {}, address);
  }

  /// With no further scan.
  ProfiledGroups profile_held(const FirstRows& rows) {
    if (rows.hashes.empty()) return {};
    ProfiledGroup& group = groups_[k_label_of_all_rows];
    group.table.rows = static_cast<double>(rows.hashes.size());
    for (const std::int64_t hash : rows.hashes)
      group.table.fingerprint += static_cast<double>(std::abs(hash % k_fingerprint_modulus));
    for (const Column* column : columns_)
      group.table.columns.push_back(
          {column->name, kind_for_watch(*column), static_cast<double>(rows.columns[column->index]->filled)});
    GroupSample sample{rows};
    describe(group, sample);
    return std::move(groups_);
  }

  /// False if the scan has disproved what was assumed about the columns.
  bool count() {
    sql_.emplace(data_, columns_, by_, options_.slicing, usage_, options_.unwatched);
    const Names audit = data_.audit(usage_);
    const std::size_t most = options_.slicing ? k_max_groups : k_most_watched_segments;
    const RuleCounter counter{data_, counts_rules_ ? options_.rules() : RuleBook{}, *sql_,
                              is_one_night() ? RuleCounter::Scan::of_one_night : RuleCounter::Scan::of_many_nights};
    Names more = counter.aggregates();
    if (is_one_night() && data_.dialect().calls_back && !data_.has_few_rows())
      more.push_back(tap_.emplace(data_.engine(), *sql_, most_sampled()).aggregate());
    more.insert(more.end(), audit.begin(), audit.end());
    Table table;
    try {
      table = data_.query(sql_->totals(more, most + 1));
    } catch (const QueryError& failure) {
      if (data_.recover(failure) || data_.confirm(usage_)) return false;
      if (counter.aggregates().empty()) throw;
      data_.notice(data_.name() +
                   ": its learnt rules could not be counted in all rows, so only a sample is held to them");
      counts_rules_ = may_count_rules_ = false;
      return false;
    }
    std::vector<double> audited(audit.size());
    for (const Row& row : table) {
      for (std::size_t i = 0; i < audit.size(); ++i) audited[i] += row[row.size() - audit.size() + i].number_or(0);
    }
    if (data_.settle(usage_, audited)) return false;
    for (const Row& row : table) add_group(row);
    refuse_crowded();
    // What evolves is known ahead only for one night.
    if (!learns_rules() || groups_.size() != 1) return true;
    const auto& [label, night] = *groups_.begin();
    if (!counts_rules_ && may_count_rules_ && night.table.rows > most_sampled()) {
      counts_rules_ = true;
      return false;
    }
    const Row& own = *std::ranges::find(table, label, [](const Row& row) { return row[0].text(); });
    exact_ = counter.counts(std::span{own}.last(more.size()));

    return true;
  }

  /// Of many periods at once, whose rules only their samples have told.
  void count_rules_afterwards() {
    RuleBook fixed = book_.value_or(RuleBook{});
    std::erase_if(fixed, [](const RuleTally& tally) { return traits_of(tally.rule.form).evolves; });
    const RuleCounter counter{data_, fixed, *sql_, RuleCounter::Scan::of_many_nights};
    if (counter.aggregates().empty() || !may_count_rules_) return;
    for (const Row& row : data_.query(sql_->totals(counter.aggregates(), k_max_groups))) {
      const auto found = groups_.find(row[0].text());
      if (found == groups_.end()) continue;
      TableProfile& table = found->second.table;
      const ExactCounts counts = counter.counts(std::span{row}.last(counter.aggregates().size()));
      for (RuleTally& tally : table.rules) {
        if (tally.rows == table.rows || !counts.contains(tally.id)) continue;
        tally.broken = counts.at(tally.id);
        tally.rows = table.rows;
      }
    }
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

  [[nodiscard]] SampleRates rates_for(double most) const {
    SampleRates rates;
    for (const auto& [label, found] : groups_) {
      if (found.table.rows > most) rates[label] = sample_rate(found.table.rows, most);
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

  /// Hands each row, but for its label, to `add`, and each group to `finish`. Only one sample is held at a time.
  template <class Add, class Finish>
  void read_groups(const std::string& sql, const Add& add, const Finish& finish) {
    std::optional<std::string> label;
    GroupSample sample{0};
    const auto end_group = [&] {
      if (const auto found = label ? groups_.find(*label) : groups_.end(); found != groups_.end())
        finish(found->second, sample);
      sample = GroupSample{sql_->sampled_columns().size()};
    };
    data_.stream(sql, [&](ValueRow row) {
      if (std::get<std::string_view>(row[0]) != label) {
        end_group();
        label = text_of(row[0]);
      }
      (sample.*add)(row.subspan(1));
    });
    end_group();
  }

  template <class Finish>
  void read_rows(const SampleRates& rates, const Finish& finish) {
    book_.reset();
    // The tap has only the first sample that is asked for.
    const std::optional<SampleTap> tap = std::exchange(tap_, std::nullopt);
    if (!tap || !sql_->sorts(rates)) return read_groups(sql_->sample_rows(rates), &GroupSample::add_row, finish);
    GroupSample sample{sql_->sampled_columns().size()};
    tap->replay([&](ValueRow row) { sample.add_row(row); });
    finish(groups_.begin()->second, sample);
  }

  void sample_here(const SampleRates& rates) {
    read_rows(rates, [&](ProfiledGroup& group, GroupSample& sample) { describe(group, sample); });
  }

  void describe(ProfiledGroup& group, GroupSample& sample) {
    sample.count_rows(group.table);
    if (by_.empty()) group.table.row_marks = sample.row_marks();
    each_column(group, [&](std::size_t place, const CellReading& reading, ColumnProfile& profile) {
      SampledColumn& column = sample.cells.columns[place];
      const CellValues values = read_values(column.texts(), reading, profile.kind);
      summarise(column.texts(), values, reading, profile);
      if (learns_rules()) column.read_as(profile, values, reading);
    });
    if (learns_rules()) keep_rules(group, sample.cells);
  }

  void fetch_for_rules() {
    read_rows(rates_for(k_most_fetched_rows), [&](ProfiledGroup& group, GroupSample& sample) {
      each_column(group, [&](std::size_t place, const CellReading& reading, const ColumnProfile& profile) {
        SampledColumn& column = sample.cells.columns[place];
        column.read_as(profile, read_values(column.texts(), reading, profile.kind), reading);
      });
      keep_rules(group, sample.cells);
    });
  }

  void keep_rules(ProfiledGroup& group, RowSample& sample) {
    TableProfile& table = group.table;
    ExactCounts exact = exact_;
    for (const ColumnProfile& column : table.columns)
      exact[LearntRule{RuleForm::filled, {column.name}}.id()] = table.rows - column.filled;
    sample.is_whole = static_cast<double>(sample.rows()) == table.rows;
    sample.zone = data_.engine().zone();
    has_thin_sample_ = has_thin_sample_ || !sample.is_whole;
    if (!book_) book_ = options_.rules();
    book_ = table.rules = next_rule_book(*book_, sample, exact, table.rows);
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
    read_groups(sql_->sample_cells(rates), &GroupSample::add_count,
                [&](ProfiledGroup& group, const GroupSample& sample) {
                  each_column(group, [&](std::size_t place, const CellReading& reading, ColumnProfile& profile) {
                    const TextCounts& cells = sample.counts[place];
                    summarise(cells, read_values(cells, reading, profile.kind), reading, profile);
                  });
                });
  }

  /// Those that the sample has, each with its place there, and side by side.
  template <class Visit>
  void each_column(ProfiledGroup& group, const Visit& visit) const {
    const Timestamp around = options_.slicing ? group.group.period : options_.around;
    std::vector<std::size_t> sampled;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i]->kind() != Kind::other) sampled.push_back(i);
    }
    const bool is_worth_threads = group.table.rows * static_cast<double>(sampled.size()) >= k_cells_for_threads;
    side_by_side(sampled.size(), is_worth_threads ? data_.engine().options().workers() : 1,
                 [&](std::size_t place, std::size_t /*worker*/) {
                   const Column& column = *columns_[sampled[place]];
                   visit(place, cell_reading(data_, column, around, options_.keeps_cells_of(column)),
                         group.table.columns[sampled[place]]);
                 });
  }

  Dataset& data_;
  const std::vector<const Column*>& columns_;
  const std::vector<const Column*>& by_;
  const ProfileOptions& options_;
  Usage usage_;
  std::optional<ProfileSql> sql_;
  std::optional<SampleTap> tap_;
  ProfiledGroups groups_;
  // A small table is all in its sample, and is spared the planning of its rules in SQL.
  bool counts_rules_ = learns_rules() && !data_.has_few_rows();
  bool may_count_rules_ = true;
  bool has_thin_sample_ = false;
  ExactCounts exact_;
  std::optional<RuleBook> book_;  // As of the group that was read last.
};

}  // namespace

ProfiledGroups profile_groups(Dataset& data, const std::vector<const Column*>& columns,
                              const std::vector<const Column*>& by, const ProfileOptions& options) {
  return TableProfiler{data, columns, by, options}.run();
}

}  // namespace tidemark
