#include "night/run/series_report.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "history/ledger/marks.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

void add_entries(SeriesReport& report, const std::map<Timestamp, HistoryEntry>& entries) {
  for (const auto& [time, entry] : entries) {
    JudgedPoint& night = report.nights[time] = {.value = entry.point.value, .marks = entry.marks};
    for (const StoredVerdict& verdict : entry.verdicts) {
      if (verdict.check != report.check) continue;
      // A drift's point is a table, and what it judged a number.
      night = {std::isnan(night.value) ? verdict.value : night.value,
               verdict.status,
               verdict.lower,
               verdict.upper,
               verdict.message,
               night.marks};
      report.headline = time;
    }
  }
}

}  // namespace

std::vector<SeriesReport> stored_reports(const Ledger& ledger, const HistoryQuery& query) {
  std::vector<SeriesReport> reports;
  for (const Series& series : matching_series(ledger.rows(), query)) {
    const auto entries = entries_of(ledger, series.id, query);
    std::map<CheckId, std::string> checks;  // With their newest names.
    for (const auto& [time, entry] : entries) {
      for (const StoredVerdict& verdict : entry.verdicts) checks[verdict.check] = verdict.check_name;
    }
    if (checks.empty() && !entries.empty()) checks.emplace();
    for (const auto& [check, name] : checks) {
      SeriesReport& report = reports.emplace_back(SeriesReport{check, name, {series.metric, series.tags}});
      add_entries(report, entries);
      if (is_retired(ledger, series.id, query.range.to)) report.headline.reset();
    }
  }
  // The error of a check with segments is stored on their total, where no later verdict replaces it.
  const auto is_over = [&](const SeriesReport& report) {
    return report.status() == Status::error && std::ranges::any_of(reports, [&](const SeriesReport& other) {
             return other.headline > report.headline && other.check == report.check &&
                    has_tags(other.series.tags, report.series.tags);
           });
  };
  std::vector<SeriesReport> current;
  std::remove_copy_if(reports.begin(), reports.end(), std::back_inserter(current), is_over);
  return current;
}

SeriesReport report_of(const CheckContext& context, const Timeline& timeline, Timestamp headline) {
  const std::vector<Finding>& findings = timeline.findings;
  SeriesReport report{context.check.id, context.check.name, {metric_of(context.check, timeline).text(), timeline.tags}};
  if (const auto id = context.rows().series_id(metric_of(context.check, timeline), timeline.tags)) {
    if (findings.size() < k_reported_points)
      add_entries(report, entries_of(context.ledger, *id,
                                     {.range = before(findings[0].time), .last = k_reported_points - findings.size()}));
    for (const Mark& mark : context.ledger.all<Mark>(id, {findings[0].time, findings.back().time}))
      report.nights[mark.time].marks.push_back(mark_name(mark.kind));
  }
  for (const Point& point : timeline.signal ? timeline.signal->trace : std::vector<Point>{}) {
    if (JudgedPoint& night = report.nights[point.time]; std::isnan(night.value)) night.value = point.value;
  }
  for (const Finding& finding : findings) {
    JudgedPoint& night = report.nights[finding.time];
    night = {finding.value, finding.status, finding.lower, finding.upper, finding.message.text(), night.marks};
  }
  report.headline = headline;
  report.owner = context.suite.owner_of(context.check);
  report.is_of_watch = context.check.has_many_metrics();
  return report;
}

SeriesReport replayed_report(const CheckContext& context, const Timeline& timeline) {
  SeriesReport report = report_of(context, timeline, timeline.worst().time);
  for (auto& [time, night] : report.nights) {
    if (time < timeline.findings.front().time) night = {.value = night.value, .marks = night.marks};
  }
  return report;
}

}  // namespace tidemark
