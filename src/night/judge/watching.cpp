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

Timeline timeline_of(const CheckContext& context, const Signal& signal) {
  Finding finding = signal.finding;
  if (finding.subject != 0) finding.subject = context.suite.pseudonyms.key().seal(finding.subject);
  return {.tags = signal_tags(context.suite, context.check.watch()->rule, signal, context.check.examples > 0),
          .findings = {std::move(finding)},
          .signal = SignalFacts{signal_metric(signal.kind, signal.finding.columns), signal.aspect, signal.score,
                                signal.topic.key.has_value(), signal.past, signal.which_rows, signal.part}};
}

/// The first few of them.
Message messages_of(const std::vector<Signal>& signals) {
  Message all;
  for (const Signal& signal : std::span{signals}.first(std::min(signals.size(), k_signals_in_a_summary))) {
    const std::string segment = format_tags(signal.topic.segment);
    all.add_clause(Message{segment.empty() ? "" : segment + ": "} + signal.finding.message);
  }
  if (signals.size() > k_signals_in_a_summary)
    all.add_clause(fmt::format("and {} more", signals.size() - k_signals_in_a_summary));
  return all;
}

Message usual_night(const WatchVerdict& verdict, const WatchedNight& night, const Suite& suite) {
  const TableProfile& table = night.profile.table;
  const bool is_holiday = suite.schedule().when(night.time).is_holiday;
  if (table.rows == 0)
    return is_holiday ? "there are no rows, on a holiday"
                      : "there are no rows, as is usual for this table on such a day";
  if (!verdict.settled.empty())
    return "the new normal since " + suite.zone.brief(verdict.settled[0].finding.began.value()) + ": " +
           messages_of(verdict.settled);
  const std::string counts = counted(static_cast<std::size_t>(table.rows), "row") + " and " +
                             counted(table.columns.size() - verdict.learning.size(), "column");
  if (is_holiday) return counts + " have no defect, on a holiday";
  Message message = fmt::format("{} are as usual, by {} over {}", counts, counted(verdict.signals, "signal"),
                                counted(verdict.nights, "night"));
  if (!verdict.learning.empty())
    message.add_clause("still learning " + (verdict.learning.size() == 1 ? verdict.learning[0]
                                                                         : counted(verdict.learning.size(), "column")));
  return message;
}

/// Of the whole watch.
Finding summary_of(const WatchVerdict& verdict, const WatchedNight& night, const Suite& suite) {
  Finding finding{
      .time = night.time, .value = static_cast<double>(verdict.out.size()), .history_points = verdict.nights};
  const bool learns_all_columns =
      !verdict.learning.empty() && verdict.learning.size() == night.profile.table.columns.size();
  if (!verdict.out.empty()) {
    finding.status = verdict.out[0].finding.status;
    finding.reason = Reason::unexpected;
    finding.nature = verdict.out[0].finding.nature;
    finding.message = messages_of(verdict.out);
  } else if (verdict.sight != Sight::rest && (verdict.nights < k_nights_to_learn || learns_all_columns)) {
    finding.status = Status::learning;
    finding.reason = Reason::learning;
    finding.message =
        verdict.nights < k_nights_to_learn
            ? fmt::format("learning: {} of {}", verdict.nights, counted(k_nights_to_learn, "earlier night"))
            : "learning: its rows are as usual, and all its columns are new to it";
  } else {
    finding.message = usual_night(verdict, night, suite);
  }
  return finding;
}

/// Those that are stored on every night. A series for each signal would bury the user's own in `history`.
std::vector<SignalPoints> main_points(const Suite& suite, const WatchedNight& night) {
  std::vector<SignalPoints> points;
  const auto add = [&](SignalKind kind, const Names& columns, const Tags& tags, double value) {
    points.push_back({signal_metric(kind, columns), {tags, {{night.time, value}}}});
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

WatchOutcome judge_watch(const CheckContext& context, WatchMemory& memory, Timestamp time, Profile profile) {
  const Suite& suite = context.suite;
  const Watch& watch = *context.check.watch();
  WatchOutcome result{.changes = {&watch, {time, std::move(profile)}}};
  WatchChanges& changes = result.changes;
  rename_private_segments(changes.night, suite.pseudonyms);
  const WatchVerdict verdict = memory.judge(changes.night);
  CheckOutcome& outcome = result.outcome;
  outcome.saw_columns = verdict.sight == Sight::all;
  outcome.is_idle = verdict.sight == Sight::rest;
  for (const Signal& signal : verdict.settled) outcome.settled.insert(signal.topic.column);
  result.summary = summary_of(verdict, changes.night, suite);
  changes.points = main_points(suite, changes.night);
  changes.points.push_back({watch.metric, {suite.tags, {{time, result.summary.value}}}});
  if (verdict.out.empty()) outcome.timelines.push_back({suite.tags, {result.summary}});
  for (const Signal& signal : verdict.out) {
    const Timeline& timeline = outcome.timelines.emplace_back(timeline_of(context, signal));
    changes.points.push_back({timeline.signal.value().metric, {timeline.tags, {{time, signal.finding.value}}}});
    if (signal.kind.is("column_exists") && signal.finding.value == 0)
      outcome.lost_columns.push_back(signal.topic.column);
  }
  apply_suite_keys(context, outcome.timelines);
  return result;
}

}  // namespace

void judge_nights(const CheckContext& context, std::span<const Timestamp> times, const ProfileSource& profile_at,
                  const std::function<void(WatchOutcome&)>& each) {
  WatchMemory memory{context.ledger, context.suite, context.check};
  for (const Timestamp time : times) {
    std::optional<Profile> profile = profile_at(time, memory);
    if (!profile) continue;
    WatchOutcome judged = judge_watch(context, memory, time, std::move(*profile));
    each(judged);
    if (time != times.back()) memory.remember(std::move(judged.changes.night));
  }
}

CheckOutcome replay_watch(const CheckContext& context, TimeRange range) {
  Timeline timeline{context.suite.tags};
  std::vector<Timeline> signals;
  const auto stored_profile = [](Timestamp time, WatchMemory& memory) {
    std::optional<WatchedNight> night = memory.stored_night(time);
    return night ? std::optional{std::move(night->profile)} : std::nullopt;
  };
  judge_nights(context, WatchMemory{context.ledger, context.suite, context.check}.stored_times(range), stored_profile,
               [&](WatchOutcome& judged) {
                 timeline.findings.push_back(std::move(judged.summary));
                 for (Timeline& one : judged.outcome.timelines) {
                   if (one.signal) signals.push_back(std::move(one));
                 }
               });
  if (timeline.findings.empty()) {
    return failed_outcome(context.suite, context.run.time, Reason::not_evaluated,
                          {{}, "the watch has no night in that range", "tidemark backfill gives it some"});
  }
  CheckOutcome outcome{.timelines = {std::move(timeline)}, .signals = std::move(signals)};

  apply_suite_keys(context, outcome.timelines);
  return outcome;
}

}  // namespace tidemark
