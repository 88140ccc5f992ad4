#include "night/judge/watching.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>

#include "logic/model/tags.hpp"
#include "logic/watch/private_cells.hpp"
#include "night/judge/watch_series.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_signals_in_a_summary = 3;

Finding finding_of(const Signal& signal, Timestamp time) {
  Finding finding{.time = time,
                  .status = signal.status.value(),
                  .reason = signal.reason,
                  .value = signal.value,
                  .lower = signal.lower,
                  .upper = signal.upper,
                  .history_points = signal.past.size(),
                  .message = signal.message,
                  .columns = signal.columns,
                  .by_history = signal.may_be_accepted};
  if (!signal.past.empty()) finding.score = signal.score;
  return finding;
}

Timeline timeline_of(const CheckContext& context, const Signal& signal, Timestamp time) {
  return {.tags = signal_tags(context.suite, context.check.watch()->rule, signal, context.check.examples > 0),
          .findings = {finding_of(signal, time)},
          .signal = SignalFacts{signal_metric(signal.name, signal.columns), signal.aspect, signal.score,
                                signal.topic.key.has_value(), signal.past}};
}

/// Of the whole watch.
Finding summary_of(const WatchVerdict& verdict, const WatchedNight& night) {
  Finding finding{
      .time = night.time, .value = static_cast<double>(verdict.out.size()), .history_points = verdict.nights};
  if (!verdict.out.empty()) {
    finding.status = verdict.out[0].status.value();
    finding.reason = Reason::unexpected;
    for (const Signal& signal : std::span{verdict.out}.first(std::min(verdict.out.size(), k_signals_in_a_summary))) {
      const std::string segment = format_tags(signal.topic.segment);
      finding.message.add_clause(Message{segment.empty() ? "" : segment + ": "} + signal.message);
    }
    if (verdict.out.size() > k_signals_in_a_summary)
      finding.message.add_clause(fmt::format("and {} more", verdict.out.size() - k_signals_in_a_summary));
  } else if (verdict.nights < k_nights_to_learn) {
    finding.status = Status::learning;
    finding.reason = Reason::learning;
    finding.message = fmt::format("learning: {} of {}", verdict.nights, counted(k_nights_to_learn, "earlier night"));
  } else {
    const TableProfile& table = night.profile.table;
    finding.message = fmt::format(
        "{} and {} are as usual, by {} over {}", counted(static_cast<std::size_t>(table.rows), "row"),
        counted(table.columns.size(), "column"), counted(verdict.signals, "signal"), counted(verdict.nights, "night"));
  }
  return finding;
}

/// Those that are stored on every night. A series for each signal would bury the user's own in `history`.
std::vector<SignalPoints> main_points(const Suite& suite, const WatchedNight& night) {
  std::vector<SignalPoints> points;
  const auto add = [&](const char* name, const Names& columns, const Tags& tags, double value) {
    points.push_back({signal_metric(name, columns), {tags, {{night.time, value}}}});
  };
  const TableProfile& table = night.profile.table;
  add("size", {}, suite.tags, table.rows);
  for (const auto& [segment, own] : night.profile.segments) add("size", {}, merged(suite.tags, segment), own.rows);
  for (const ColumnProfile& column : table.columns) {
    add("completeness", {column.name}, suite.tags, column.filled / table.rows);
    if (column.numbers && !column.times) add("magnitude", {column.name}, suite.tags, column.numbers->magnitude);
  }
  return points;
}

}  // namespace

WatchOutcome judge_watch(const CheckContext& context, WatchMemory& memory, Profile profile) {
  const Suite& suite = context.suite;
  const Watch& watch = *context.check.watch();
  const Timestamp time = context.run.time;
  WatchOutcome result{.changes = {&watch, {time, std::move(profile)}}};
  WatchChanges& changes = result.changes;
  rename_private_segments(changes.night, suite.pseudonyms);
  const WatchVerdict verdict = memory.judge(changes.night);
  result.outcome.saw_columns = verdict.saw_columns;
  const Finding summary = summary_of(verdict, changes.night);
  changes.points = main_points(suite, changes.night);
  changes.points.push_back({watch.metric, {suite.tags, {{time, summary.value}}}});

  std::vector<Timeline>& timelines = result.outcome.timelines;
  if (verdict.out.empty()) timelines.push_back({suite.tags, {summary}});
  for (const Signal& signal : verdict.out) {
    const Timeline& timeline = timelines.emplace_back(timeline_of(context, signal, time));
    changes.points.push_back({timeline.signal.value().metric, {timeline.tags, {{time, signal.value}}}});
  }
  apply_suite_keys(context, timelines);
  return result;
}

CheckOutcome replay_watch(const CheckContext& context, TimeRange range) {
  WatchMemory memory{context.ledger, context.suite, *context.check.watch()};
  Timeline timeline{context.suite.tags};
  std::vector<Timeline> signals;
  for (const Timestamp time : memory.stored_times(range)) {
    std::optional<WatchedNight> night = memory.stored_night(time);
    if (!night) continue;
    const WatchVerdict verdict = memory.judge(*night);
    timeline.findings.push_back(summary_of(verdict, *night));
    for (const Signal& signal : verdict.out) signals.push_back(timeline_of(context, signal, time));
    memory.remember(std::move(*night));
  }
  if (timeline.findings.empty()) {
    return failed_outcome(context.suite, context.run.time, Reason::not_evaluated,
                          {{}, "the watch has no night in that range", "tidemark backfill gives it some"});
  }
  CheckOutcome outcome{.timelines = {std::move(timeline)}, .signals = std::move(signals)};
  apply_suite_keys(context, outcome.signals);
  apply_suite_keys(context, outcome.timelines);
  return outcome;
}

}  // namespace tidemark
