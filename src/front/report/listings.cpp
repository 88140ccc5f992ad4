#include "front/report/listings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "base/mistakes.hpp"
#include "front/report/page.hpp"
#include "front/report/terminal.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

constexpr int k_listed_digits = 10;

Node::Map series_row(Timestamp time, const SeriesKey& series) {
  return {{"time", iso_time(time)}, {"metric", series.metric}, {"tags", tags_to_node(series.tags)}};
}

Node value_of(const StoredPoint& point) {
  return point.structure.empty() ? Node{point.value} : parse_json(point.structure);
}

std::string value_text(const Node& value) {
  if (!value.is_number()) return value.is_null() ? "-" : strict_json(value);
  return std::isnan(value.number()) ? "-" : short_number(value.number(), k_listed_digits);
}

Node entry_node(const Series& series, const HistoryEntry& entry) {
  Node node = series_row(entry.point.time, {series.metric, series.tags});
  node.entry("value") = value_of(entry.point);
  node.entry("verdicts") = Node::List{};
  for (const StoredVerdict& verdict : entry.verdicts) {
    node.entry("verdicts")
        .push(Node::Map{{"suite", verdict.check.suite},
                        {"check", verdict.check_name},
                        {"status", status_name(verdict.status)},
                        {"lower", verdict.lower},
                        {"upper", verdict.upper},
                        {"message", verdict.message}});
  }
  if (const StoredVerdict* worst = entry.worst_verdict()) node.entry("status") = status_name(worst->status);
  if (!entry.marks.empty()) node.entry("marks") = Node::List{entry.marks.begin(), entry.marks.end()};
  if (!entry.labels.empty()) node.entry("labels") = tags_to_node(entry.labels);
  return node;
}

std::string history_text(const SeriesHistory& history, const Zone& zone) {
  std::vector<Names> rows;
  for (const HistoryEntry& entry : history.entries) {
    const Series& series = history.series[entry.series];
    const StoredVerdict* worst = entry.worst_verdict();
    rows.push_back({zone.brief(entry.point.time), series.metric, format_tags(series.tags),
                    entry.point.structure.empty() ? value_text(entry.point.value) : "(table)",
                    worst != nullptr ? status_name(worst->status) : "", join(entry.marks, ", "),
                    format_tags(entry.labels),
                    worst != nullptr && worst->status >= Status::warn ? worst->message : ""});
  }
  return format_table({"time", "metric", "tags", "value", "status", "marks", "labels", "message"}, rows);
}

std::string detection_text(const Detection& found, bool colour) {
  const Zone& zone = found.zone;
  std::vector<Names> rows;
  for (const auto& [series, finding] : found.anomalies)
    rows.push_back({zone.brief(finding.time), format_series(series), finding.message.text()});
  std::vector<Names> events;
  for (const auto& [series, event] : found.events)
    events.push_back(
        {zone.brief(event.time), format_series(series), event.problem ? "PROBLEM" : "OK", std::to_string(event.step)});
  const std::string summary =
      fmt::format("{} found in {}{}", rows.empty() ? "nothing" : short_number(static_cast<double>(rows.size())),
                  counted(found.points, "point"),
                  found.unjudged > 0 ? fmt::format(", of which {} had too little history to be judged",
                                                   short_number(static_cast<double>(found.unjudged)))
                                     : "");
  Names parts{format_table({"time", "series", "finding"}, rows),
              format_table({"time", "series", "event", "step"}, events),
              paint(summary, rows.empty() ? Status::pass : Status::fail, colour) + "\n"};
  std::erase(parts, "");
  return join(parts, "\n");
}

struct Tally {
  std::size_t judged = 0;
  std::size_t learning = 0;
  std::vector<const Finding*> fired{};
};

Tally tally(const Timeline& timeline) {
  Tally result;
  for (const Finding& finding : timeline.findings) {
    if (finding.status != Status::error) ++(finding.status == Status::learning ? result.learning : result.judged);
    if (is_failure(finding.status)) result.fired.push_back(&finding);
  }
  return result;
}

std::string backtest_text(const std::vector<Replayed>& replays, const Zone& zone) {
  constexpr std::size_t k_times_shown = 5;
  std::vector<Names> rows;
  for (const Replayed& replay : replays) {
    const Tally counts = tally(replay.timeline);
    Names times;
    for (const Finding* finding : std::span{counts.fired}.last(std::min(counts.fired.size(), k_times_shown)))
      times.push_back(zone.brief(finding->time));
    if (counts.fired.size() > k_times_shown) times.insert(times.begin(), "…");
    if (replay.timeline.findings.back().status == Status::error)
      times.push_back(replay.timeline.findings.back().message.text());
    rows.push_back({replay.check, format_tags(replay.timeline.tags),
                    fmt::format("{} of {}", counts.fired.size(), counts.judged), std::to_string(counts.learning),
                    join(times, ", ")});
  }
  return format_table({"check", "tags", "fired", "learning", "when"}, rows);
}

}  // namespace

Output analyze_output(const Analysis& analysis) {
  const std::vector<Request>& requests = analysis.requests;
  const std::vector<Measured>& results = analysis.results;
  Output output{.document = Node::Map{{"metrics", Node::List{}}},
                .rows = "metrics",
                .columns = {"metric", "value", "message"},
                .notices = analysis.notices};
  std::vector<Names> rows;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    const auto add = [&](const Names& segment, const Measurement& measurement) {
      Tags tags;
      for (std::size_t column = 0; column < segment.size(); ++column) tags[requests[i].by[column]] = segment[column];
      const Node value = measurement.structure.is_null() ? Node{measurement.value} : measurement.structure;
      Node row = Node::Map{{"metric", requests[i].metric.text()}, {"tags", tags_to_node(tags)}, {"value", value}};
      if (!measurement.defined()) row.entry("message") = measurement.reason;
      output.document.entry("metrics").push(std::move(row));
      rows.push_back({requests[i].metric.text(), format_tags(tags), value_text(value), measurement.reason});
    };
    if (results[i].groups.empty())
      add({}, results[i].error ? Measurement::undefined(full_message(*results[i].error)) : results[i].of_no_rows);
    for (const auto& [group, measurement] : results[i].groups) add(group.segment, measurement);
  }
  output.text = [rows](bool /*colour*/) { return format_table({"metric", "segment", "value", "message"}, rows); };
  return output;
}

Output history_output(Stored<SeriesHistory> stored) {
  SeriesHistory& history = stored.rows;
  Node::List points;
  points.reserve(history.entries.size());
  for (const HistoryEntry& entry : history.entries) points.push_back(entry_node(history.series[entry.series], entry));
  Output output{
      .rows = "points", .columns = {"time", "metric", "value"}, .notices = stored.notices, .is_series_file = true};
  output.document.entry("points") = std::move(points);
  output.text = [kept = std::move(history), zone = stored.zone](bool /*colour*/) { return history_text(kept, zone); };
  return output;
}

Output events_output(Stored<std::vector<ListedEvent>> stored) {
  Node::List nodes;
  for (const ListedEvent& event : stored.rows) nodes.push_back(event_node(event));
  return {.document = Node::Map{{"events", nodes}},
          .rows = "events",
          .columns = {"time", "suite", "check", "metric", "status", "step", "value", "message"},
          .text =
              [kept = std::move(stored.rows), zone = stored.zone](bool /*colour*/) {
                std::vector<Names> rows;
                for (const auto& [time, suite, series, said] : kept) {
                  rows.push_back({zone.brief(time), said.problem ? "PROBLEM" : "OK", std::to_string(said.step),
                                  said.check_name, format_tags(series.tags), said.message});
                }
                return format_table({"time", "event", "step", "check", "tags", "message"}, rows);
              },
          .notices = stored.notices};
}

Output detect_output(Detection detection) {
  Output output{
      .document =
          Node::Map{{"points", detection.points}, {"unjudged", detection.unjudged}, {"anomalies", Node::List{}}},
      .rows = "anomalies",
      .columns = {"time", "metric", "value", "lower", "upper", "message"},
      .notices = detection.notices};
  for (const auto& [series, finding] : detection.anomalies) {
    Node::Map row = series_row(finding.time, series);
    row.insert(row.end(), {{"value", finding.value},
                           {"lower", finding.lower},
                           {"upper", finding.upper},
                           {"message", finding.message.text()}});
    output.document.entry("anomalies").push(std::move(row));
  }
  if (detection.has_events) output.document.entry("events") = Node::List{};
  for (const auto& [series, event] : detection.events) {
    Node::Map row = series_row(event.time, series);
    row.insert(row.end(), {{"status", event.problem ? "problem" : "ok"}, {"step", event.step}});
    output.document.entry("events").push(std::move(row));
  }
  output.text = [found = std::move(detection)](bool colour) { return detection_text(found, colour); };
  return output;
}

Output backtest_output(Backtest backtest) {
  Output output{
      .document = Node::Map{{"checks", Node::List{}}},
      .rows = "checks",
      .columns = {"suite", "name", "metric", "judged", "learning", "fired", "message"},
      .notices = backtest.notices,
      .page = std::make_shared<Page>(Page{"Backtest of " + backtest.suite, std::move(backtest.overview), true})};
  for (const Replayed& replay : backtest.replays) {
    const Tally counts = tally(replay.timeline);
    Node::List failures;
    for (const Finding* finding : counts.fired) {
      failures.emplace_back(Node::Map{{"time", iso_time(finding->time)},
                                      {"status", status_name(finding->status)},
                                      {"value", finding->value},
                                      {"lower", finding->lower},
                                      {"upper", finding->upper},
                                      {"message", finding->message.text()}});
    }
    Node row = Node::Map{{"suite", replay.suite},        {"name", replay.check},
                         {"metric", replay.metric},      {"tags", tags_to_node(replay.timeline.tags)},
                         {"judged", counts.judged},      {"learning", counts.learning},
                         {"fired", counts.fired.size()}, {"failures", failures}};
    if (replay.timeline.findings.back().status == Status::error)
      row.entry("message") = replay.timeline.findings.back().message.text();
    output.document.entry("checks").push(std::move(row));
  }
  output.text = [kept = std::move(backtest.replays), zone = output.page->overview.zone](bool /*colour*/) {
    return backtest_text(kept, zone);
  };
  return output;
}

Output statements_output(const Statements& statements) {
  const Names& notes = statements.notices;
  Node::List nodes;
  std::string script;
  for (const std::string& note : notes) script += "-- " + printable(note) + "\n";
  for (const std::string& sql : statements.sql) {
    nodes.emplace_back(Node::Map{{"sql", sql}});
    Names lines = split(sql, '\n');
    std::ranges::transform(lines, lines.begin(), printable);
    script += (script.empty() ? "" : "\n") + join(lines, "\n") + ";\n";
  }
  return {.document = Node::Map{{"statements", nodes}, {"notices", Node::List{notes.begin(), notes.end()}}},
          .rows = "statements",
          .columns = {"sql"},
          .text = fixed_text(script)};
}

}  // namespace tidemark
