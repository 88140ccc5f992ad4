#include "night/run/saved_past.hpp"

#include <algorithm>
#include <set>

#include "base/date_pattern.hpp"
#include "base/pace.hpp"
#include "data/engine/sql_tokens.hpp"
#include "history/ledger/marks.hpp"
#include "night/judge/series_inputs.hpp"
#include "night/run/watch_commit.hpp"

namespace tidemark {
namespace {

/// Why a backfill cannot know the leaf's past values. Empty if it can.
std::string why_unknowable(const Check& check, const Leaf& leaf, const Suite& suite) {
  if (check.is_on_history()) return "it counts in stored points, which tidemark match can try";
  if ((check.is_of_whole_table && !suite.time_column.empty()) || leaf.metric.is("source_sql"))
    return "it is about all the rows, as they were on each night";
  // Freshness depends on when a run took place. And files that are read as one have the columns of them all.
  const Files* files = suite.source.value().files();
  const bool reads_files_as_one = !suite.time_column.empty() && files != nullptr && files->may_be_many();
  const Node& predicate = leaf.metric.option("predicate");
  if (has_tokens(leaf.metric.where() + "\n" + (predicate.is_text() ? predicate.text() : ""), "run_time", "("))
    return "it depends on when a run took place";
  const bool is_lost = leaf.metric.unit() == Unit::age || (leaf.metric.unit() == Unit::columns && reads_files_as_one);
  return is_lost ? "the rows do not tell what it was on past nights" : "";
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
      if (measurement.defined()) points.push_back(stored_point(suite, metric, time, measurement));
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

/// Each night is judged, though no verdict is kept: what was wrong in it must not be learnt.
void save_watch(const Check& check, const Suite& suite, const PastValues<Profiles>& past, Ledger& ledger,
                const std::function<void(double)>& progress, SavedPast& result) {
  std::set<std::pair<std::string, Tags>> series;
  Pace pace{progress, past.periods.size()};
  const auto profile_at = [&](Timestamp time, WatchMemory& memory) {
    const Profile& profile = past.values.at(time);
    // As for a metric, a table may have shed the rows that its night saw.
    const bool was_shed = profile.table.rows == 0 && !memory.stored_times({time, time}).empty();
    return was_shed ? std::nullopt : std::optional{profile};
  };
  judge_nights({ledger, suite, check, {}}, past.periods, profile_at, [&](const WatchOutcome& judged) {
    const WatchChanges& changes = judged.changes;
    save_watched_night(changes, suite, ledger);
    if (judged.summary.status == Status::fail) result.red.emplace(changes.night.time, judged.summary.message.text());
    std::set<std::pair<std::string, Tags>> tonight;
    for (const SignalPoints& points : changes.points) tonight.emplace(points.metric.key(), points.series.tags);
    result.points += tonight.size();
    series.merge(tonight);
    pace.step();
  });
  result.series += series.size();
}

void save_leaf(const Check& check, const Leaf& leaf, const Suite& suite, const PastValues<Measured>& past,
               Ledger& ledger, SavedPast& result) {
  for (const Nights& nights : nights_of(suite, check, past.values, past.periods)) {
    ++result.series;
    for (const SeriesInput* input : {&nights.with_rows, &nights.without_rows}) {
      for (const Candidate& candidate : input->candidates)
        ++(candidate.measurement.defined() ? result.points : result.undefined);
    }
    const std::size_t spared = save_nights(ledger, suite, leaf.metric, nights);
    result.points -= spared;
    result.spared += spared;
  }
}

}  // namespace

SavedPast save_past(const Selection& selection, const PastNights& past, Ledger& ledger,
                    const std::function<void(double)>& progress) {
  SavedPast result;
  std::set<std::pair<std::string, Names>> done;
  for (const Check* check : selection.checks) {
    if (const auto watch = past.watches.find(check); watch != past.watches.end())
      save_watch(*check, selection.suite, watch->second, ledger, progress, result);
    for (const Leaf* leaf : check->condition.leaves()) {
      if (!done.emplace(leaf->metric.key(), check->by).second) continue;
      if (const std::string why = why_unknowable(*check, *leaf, selection.suite); !why.empty()) {
        // A dbt project has hundreds of those.
        const std::string notice =
            (check->is_of_whole_table ? "each test of a whole table" : leaf->metric.text()) + " is left out: " + why;
        if (!is_one_of(notice, result.notices)) result.notices.push_back(notice);
      } else if (const auto values = past.leaves.find(leaf); values != past.leaves.end()) {
        save_leaf(*check, *leaf, selection.suite, values->second, ledger, result);
      }
    }
  }
  return result;
}

bool has_past(const Suite& suite) {
  return !suite.time_column.empty() ||
         (suite.source && suite.source->files() != nullptr && has_date(suite.source->files()->path));
}

}  // namespace tidemark
