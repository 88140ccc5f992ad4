#include "app/backfill.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/mistakes.hpp"
#include "judge/series_inputs.hpp"
#include "repository/marks.hpp"
#include "run/suite_measurer.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_max_periods = 200'000;

std::vector<Timestamp> periods_of(const Suite& suite, const Measurements& measurements) {
  TimeRange seen{Timestamp::max(), Timestamp::min()};
  for (const auto& [leaf, measured] : measurements.values) {
    if (measured.groups.empty()) continue;
    seen.from = std::min(seen.from, measured.groups.begin()->first.period);
    seen.to = std::max(seen.to, measured.groups.rbegin()->first.period);
  }
  std::vector<Timestamp> periods;
  for (Timestamp start = seen.from; start <= seen.to; start = suite.zone.next_period(start, suite.every.value())) {
    if (periods.size() == k_max_periods) {
      throw Error{{suite.file},
                  fmt::format("from {} to {} are more than the limit of 200,000 periods", suite.zone.brief(seen.from),
                              suite.zone.brief(seen.to)),
                  "a stray date may be the cause; set --from and --to"};
    }
    periods.push_back(start);
  }
  return periods;
}

/// Freshness depends on when a run took place. And files of many nights are read as one, with the columns of them all.
bool is_unknowable(const Metric& metric, const Suite& suite) {
  const Files* files = suite.source.value().files();
  return metric.unit() == Unit::age || (metric.unit() == Unit::columns && files != nullptr && files->may_be_many());
}

/// One series' periods, by whether they have rows.
struct Nights {
  SeriesInput with_rows;
  SeriesInput without_rows;
};

/// Each segment from its first period on, as the nights themselves would have measured it.
std::vector<Nights> nights_of(const Suite& suite, const Check& check, const Measured& measured,
                              const std::vector<Timestamp>& periods) {
  std::map<Names, Timestamp> first_seen;
  if (check.by.empty()) first_seen.emplace(Names{}, periods[0]);
  for (const auto& [group, measurement] : measured.groups) first_seen.try_emplace(group.segment, group.period);
  if (first_seen.size() * periods.size() > k_max_groups) {
    throw Error{{suite.file},
                "periods times segments come to more than the limit of 2,000,000",
                "take a shorter range with --from and --to"};
  }
  std::vector<Nights> all;
  for (const auto& [segment, first] : first_seen) {
    const SeriesInput series{segment_tags(suite, check.by, segment)};
    Nights& nights = all.emplace_back(Nights{series, series});
    for (auto period = std::ranges::lower_bound(periods, first); period != periods.end(); ++period) {
      const Group group{*period, segment};
      (measured.groups.contains(group) ? nights.with_rows : nights.without_rows)
          .candidates.push_back({*period, measured.at(group)});
    }
  }
  return all;
}

/// A table may have shed old rows since the night that measured them, and that value must not be lost to "no rows".
/// Nor may "no rows" bring a retired segment back. Returns how many values it left out for these reasons.
std::size_t save_nights(Ledger& ledger, const Suite& suite, const Metric& metric, const Nights& nights) {
  const Tags& tags = nights.with_rows.tags;
  const std::optional<SeriesId> known = ledger.rows().series_id(metric, tags);
  const auto would_harm = [&](const Candidate& night) {
    const std::vector<StoredPoint> stored = ledger.rows().points(*known, {night.time, night.time}, 1);
    return stored.empty() ? is_retired(ledger, *known, night.time) : stored[0].value != night.measurement.value;
  };
  const auto save = [&](const std::vector<Candidate>& candidates) {
    std::vector<StoredPoint> points;
    for (const auto& [time, measurement] : candidates) {
      if (measurement.defined()) points.push_back(stored_point(time, measurement));
    }
    if (!points.empty()) ledger.put_points(ledger.claim(metric, tags, suite.claimant(), points[0].time), points);
  };
  save(nights.with_rows.candidates);
  std::vector<Candidate> empty = nights.without_rows.candidates;
  const std::size_t spared = std::erase_if(
      empty, [&](const Candidate& night) { return known && night.measurement.defined() && would_harm(night); });
  save(empty);
  return spared;
}

}  // namespace

BackfillResult backfill(const std::string& path, const BackfillOptions& given, Timestamp now) {
  const VerifyOptions& options = given.run;
  const auto measurer = std::move(load_suites({path}, options, Notify::ignored, given.time_column).at(0));
  const Suite& suite = measurer->suite();
  if (!suite.source) throw UsageError{{suite.file}, "the suite has no source", "give one with --source"};
  if (suite.time_column.empty())
    throw UsageError{{suite.file}, "backfill needs the column that dates each row", "add --time-column COLUMN"};
  TimeRange range = parse_range(given.range, suite.zone, now);
  const Duration period = suite.every.value();
  // Only whole periods are measured: a part of one would be stored as a small one.
  if (range.from != Timestamp::min()) range.from = suite.zone.period_start(range.from, period);
  if (range.to != Timestamp::max()) range.to = suite.zone.next_period(range.to, period) - k_instant;
  range.to = std::min(range.to, suite.zone.period_start(now, period) - k_instant);
  const Measurements measurements =
      measurer->measure({.now = now, .slicing = Slicing{suite.time_column, period, range}});

  BackfillResult result{.zone = suite.zone, .periods = periods_of(suite, measurements), .notices = measurer->notices()};
  std::vector<std::pair<const Metric*, Nights>> found;
  std::set<std::pair<std::string, Names>> done;
  for (const Check* check : measurer->selection().checks) {
    for (const Leaf* leaf : check->condition.leaves()) {
      const Measured& measured = check->is_on_history() ? Measured{} : measurements.values.at(leaf);
      if (!done.emplace(leaf->metric.key(), check->by).second) continue;
      if (measured.error) {
        result.errors.emplace_back(leaf->where, leaf->metric.text() + ": " + placed_message(*measured.error),
                                   measured.error->hint);
      } else if (leaf->pattern && leaf->pattern->reads_history) {
        result.notices.push_back(leaf->metric.text() +
                                 " is left out: it counts in stored points, which tidemark match can try");
      } else if (is_unknowable(leaf->metric, suite)) {
        result.notices.push_back(leaf->metric.text() + " is left out: the rows do not tell what it was on past nights");
      } else if (!result.periods.empty()) {
        for (Nights& nights : nights_of(suite, *check, measured, result.periods))
          found.emplace_back(&leaf->metric, std::move(nights));
      }
    }
  }
  if (found.empty() && result.errors.empty())
    throw Error{
        {suite.file}, "no row lies in a complete period of that range", "check the time column, --from and --to"};
  for (const auto& [metric, nights] : found) {
    ++result.series;
    for (const SeriesInput* input : {&nights.with_rows, &nights.without_rows}) {
      for (const Candidate& candidate : input->candidates)
        ++(candidate.measurement.defined() ? result.points : result.undefined);
    }
  }
  if (options.dry_run || found.empty()) return result;
  const std::string location = choose_repository(options.repository, &suite);
  const auto store = open_store(location, Access::write);
  Transaction transaction{*store, Access::write};
  Ledger ledger{*store, location};
  std::size_t spared = 0;
  for (const auto& [metric, nights] : found) spared += save_nights(ledger, suite, *metric, nights);
  transaction.commit();
  result.points -= spared;
  if (spared > 0)
    result.notices.push_back("left out " + counted(spared, "point") +
                             " of periods that have no rows now, but were measured or retired before");
  return result;
}

}  // namespace tidemark
