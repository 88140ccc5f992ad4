#include "night/judge/pattern_counts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "logic/model/tags.hpp"
#include "measure/pattern/listing.hpp"
#include "night/judge/checking.hpp"
#include "night/judge/point_events.hpp"

namespace tidemark {
namespace {

/// Counts results by period and segment. The `by` columns lead the key, so that no attempt spans two segments.
class Tally {
 public:
  Tally(const Check& check, Pattern pattern, const Zone& zone)
      : check_{check}, pattern_{std::move(pattern)}, zone_{zone} {
    std::erase_if(pattern_.key, [&](const std::string& column) { return is_one_of(column, check.by); });
    pattern_.key.insert(pattern_.key.begin(), check.by.begin(), check.by.end());
    count.measured.of_no_rows = Measurement::of(0);
  }

  [[nodiscard]] const Pattern& pattern() const { return pattern_; }

  Measurement& group(Timestamp period, const Names& key) {
    auto& groups = count.measured.groups;
    const Group at{period, segment_of(key)};
    if (!groups.contains(at) && groups.size() >= k_max_groups)
      throw Error{pattern_.where, "periods times segments come to more than the limit of 2,000,000"};
    if (count.examples.try_emplace(at.segment).second && count.examples.size() > k_max_segments)
      throw Error{pattern_.where, "'by' makes more than the limit of " + counted(k_max_segments, "segment"),
                  "move the column to the pattern's key"};
    return groups.try_emplace(at, count.measured.of_no_rows).first->second;
  }

  void add(Timestamp period, const Names& key, const Found& found) {
    if (found.ending != (check_.pattern()->counts_timeouts ? Ending::timeout : Ending::match)) return;
    ++group(period, key).value;
    Names& examples = count.examples[segment_of(key)];
    if (examples.size() >= check_.examples) return;
    Tags named;
    for (std::size_t i = check_.by.size(); i < key.size(); ++i) named[pattern_.key[i]] = key[i];
    examples.push_back(format_tags(named) + (named.empty() ? "" : ": ") +
                       describe_events(pattern_, found.events, zone_));
  }

  PatternCount count;

 private:
  [[nodiscard]] Names segment_of(const Names& key) const {
    return {key.begin(), key.begin() + static_cast<std::ptrdiff_t>(check_.by.size())};
  }

  const Check& check_;
  Pattern pattern_;
  const Zone& zone_;
};

/// Puts this run's findings in place of what an earlier run for the same time has stored.
void add_unsaved(SeriesHistory& history, const CheckContext& context, std::span<const Unsaved> unsaved) {
  const std::optional<Metric>& over = context.check.pattern()->over;
  std::map<std::pair<std::string, Tags>, std::size_t> series;
  for (const Series& each : history.series)
    series.emplace(std::pair{Metric::named(each.metric).key(), each.tags}, series.size());
  std::map<std::pair<Timestamp, std::size_t>, HistoryEntry> entries;
  for (HistoryEntry& entry : history.entries) entries[{entry.point.time, entry.series}] = std::move(entry);
  for (const Unsaved& each : unsaved) {
    const Metric& metric = metric_of(*each.check, *each.timeline);
    if (over && over->key() != metric.key()) continue;
    for (const Finding& finding : each.timeline->findings) {
      const auto [place, is_new] = series.emplace(std::pair{metric.key(), each.timeline->tags}, series.size());
      if (is_new) history.series.push_back({0, metric.text(), each.timeline->tags});
      const std::pair at{finding.time, place->second};
      if (!context.suite.source && !entries.contains(at)) continue;
      HistoryEntry& entry = entries[at];
      entry.series = place->second;
      if (context.suite.source && !each.check->has<WindowTest>()) entry.point = {finding.time, finding.value};
      entry.point.time = finding.time;
      std::erase_if(entry.verdicts, [&](const StoredVerdict& verdict) { return verdict.check == each.check->id; });
      entry.verdicts.push_back(verdict_of(*each.check, finding));
    }
  }
  history.entries.clear();
  for (auto& [at, entry] : entries) history.entries.push_back(std::move(entry));
}

SeriesHistory points_for(const CheckContext& context, std::span<const Unsaved> unsaved) {
  const Leaf& leaf = *context.check.condition.leaf();
  HistoryQuery query{.tags = context.suite.tags, .range = {.to = context.run.until}};
  if (leaf.pattern->over) query.metrics = {*leaf.pattern->over};
  SeriesHistory history = read_history(context.ledger, query);
  add_unsaved(history, context, unsaved);
  // With a source, the totals and the segments of one metric are different checks' series.
  std::erase_if(history.entries, [&](const HistoryEntry& entry) {
    const Series& series = history.series[entry.series];
    return series.metric == leaf.metric.text() ||
           (context.suite.source && !is_segment(series.tags, context.suite.tags, context.check.by)) ||
           (!context.suite.source && std::isnan(entry.point.value));
  });
  if (history.entries.empty()) {
    throw Error{
        {},
        fmt::format("no series{} has a point up to {}", leaf.pattern->over ? " of " + leaf.pattern->over->text() : "",
                    context.suite.zone.brief(context.run.until)),
        "compare the metric and tags with tidemark history"};
  }
  return history;
}

}  // namespace

PatternCount count_in_rows(Dataset& data, const Check& check, const MeasureOptions& options) {
  const Zone& zone = data.engine().zone();
  const std::optional<Slicing>& slicing = options.slicing;
  Pattern pattern = check.pattern()->pattern;
  if (pattern.time_column.empty()) pattern.time_column = slicing.value().time_column;
  Tally tally{check, pattern, zone};
  const auto in_period = [&](Timestamp time, const auto& use) {
    if (!slicing) use(Timestamp{});
    if (slicing && slicing->range.contains(time)) use(zone.period_start(time, slicing->period));
  };
  Search{data,
         tally.pattern(),
         {.until = slicing ? slicing->range.to : Timestamp::max(),
          .complete_through = options.complete_through,
          .unfinished = check.pattern()->counts_timeouts}}
      .run(
          [&](const Names& key, const Found& found) {
            in_period(found.decided, [&](Timestamp period) { tally.add(period, key, found); });
          },
          [&](const Names& key, TimeRange seen) {
            for (const Timestamp time : {seen.from, seen.to})
              in_period(time, [&](Timestamp period) { tally.group(period, key); });
          });
  return std::move(tally.count);
}

PatternCount count_in_history(const CheckContext& context, Engine& engine, const CursorId& id,
                              std::span<const Unsaved> unsaved) {
  const Suite& suite = context.suite;
  const std::optional<PatternCursor> saved =
      context.ledger.latest<PatternCursor>(context.ledger.run_series(suite.tags), id.name(), before(context.run.time));
  std::map<std::string, Timestamp> through = saved.value_or(PatternCursor{}).through;
  const Timestamp unseen =
      !saved && suite.span ? suite.zone.add(context.run.until, *suite.span, -1) - k_instant : Timestamp::min();
  const Timestamp previous = saved ? saved->until : unseen;

  try {
    const SeriesHistory history = points_for(context, unsaved);
    const auto data = point_events(engine, history, "the stored points");
    Tally tally{context.check, over_points(context.check.pattern()->pattern, history), context.suite.zone};
    // By names, and without the empty ones, so that a series with a new tag does not rename all the others.
    const auto name_of = [&](const Names& key) {
      Tags named;
      for (std::size_t i = 0; i < key.size(); ++i) {
        if (!key[i].empty()) named[tally.pattern().key[i]] = key[i];
      }
      return stored_json(tags_to_node(named));
    };
    const auto seen_through = [&](const Names& key) { return through.try_emplace(name_of(key), unseen).first->second; };
    Search{*data, tally.pattern(), {.until = context.run.until, .unfinished = context.check.pattern()->counts_timeouts}}
        .run(
            [&](const Names& key, const Found& found) {
              const Timestamp last_event = found.by_deadline ? found.events.back().time : found.decided;
              if (last_event > seen_through(key) || (found.by_deadline && found.decided > previous))
                tally.add({}, key, found);
            },
            [&](const Names& key, TimeRange seen) {
              tally.group({}, key);
              tally.count.has_news = tally.count.has_news || seen.to > seen_through(key);
              through[name_of(key)] = seen.to;
            });
    PatternCount& count = tally.count;
    count.cursor = {id, context.run.time, context.run.until, history.entries.back().point.time, std::move(through)};
    count.has_news = count.has_news || !saved || saved->newest != count.cursor.newest;
    return std::move(count);
  } catch (const Error& problem) {
    throw CheckError{problem};
  }
}

}  // namespace tidemark
