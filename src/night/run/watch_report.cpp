#include "night/run/watch_report.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "history/ledger/profiles.hpp"
#include "history/ledger/suite_key.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"
#include "night/judge/watch_series.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_nights_shown = 45;
/// Before those, for what was usual on the first of them.
constexpr std::size_t k_nights_before = 28;

class WatchReporter {
 public:
  WatchReporter(WatchReport heading, const Ledger& ledger, TimeRange range)
      : report_{std::move(heading)},
        own_{ledger.rows().series_id(Metric::named(report_.series.metric), report_.series.tags)} {
    const Pseudonyms pseudonyms{find_key(ledger, report_.check.suite).value_or(DigestKey{})};
    for (StoredNight& stored :
         ledger.named<StoredNight>(own_, StoredNight::k_name, {.to = range.to}, k_nights_shown + k_nights_before))
      nights_.push_back(std::move(stored).opened(pseudonyms));
    column_named("");
    for (std::size_t i = nights_.size() - std::min(nights_.size(), k_nights_shown); i < nights_.size(); ++i) {
      const WatchedNight& night = nights_[i];
      if (night.time < range.from) continue;
      report_.nights[night.time] = i < k_nights_to_learn ? Status::learning : Status::pass;
      for (const ColumnProfile& column : night.profile.table.columns) {
        ColumnReport& own = column_named(column.name);
        own.first = std::min(own.first, night.time);
      }
    }
    shown_ = {report_.nights.empty() ? range.from : report_.nights.begin()->first, range.to};
    report_.columns[0].first = shown_.from;
  }

  void add_signal(const std::string& metric, const Tags& tags, Timestamp time, Status status,
                  const std::string& message) {
    if (!is_failure(status) || !report_.nights.contains(time)) return;
    ColumnVerdict& verdict = column_named(SignalMetric::parse(metric).column()).nights[time];
    Tags own = tags;
    std::erase_if(own, [&](const auto& tag) { return report_.series.tags.contains(tag.first); });
    verdict.status = std::max(verdict.status, status);
    verdict.messages.push_back(own.empty() ? message : format_tags(own) + ": " + message);
  }

  void add_stored_verdicts(const Ledger& ledger) {
    std::set<Timestamp>& verified = report_.verified;
    for (const Series& series : ledger.rows().find_series(nullptr, report_.series.tags)) {
      for (const StoredVerdict& verdict : ledger.rows().verdicts(series.id, shown_)) {
        if (verdict.check != report_.check) continue;
        verified.insert(verdict.time);
        if (series.id == own_)
          report_.nights[verdict.time] = is_failure(verdict.status) ? Status::learning : verdict.status;
        if (verdict.status == Status::error)
          column_named("").nights[verdict.time] = {verdict.status, {verdict.message}};
        add_signal(series.metric, series.tags, verdict.time, verdict.status, verdict.message);
      }
    }
    for (const WatchedNight& night : nights_) {
      if (!verified.contains(night.time) && report_.nights.contains(night.time)) add_backfilled_faults(night);
    }
  }

  WatchReport report() && {
    for (ColumnReport& column : report_.columns) {
      if (report_.nights.empty()) break;
      const auto [newest, status] = *report_.nights.rbegin();
      column.nights.try_emplace(newest, ColumnVerdict{status});
      for (auto& [time, verdict] : column.nights) {
        const auto night = std::ranges::find(nights_, time, &WatchedNight::time);
        if (night != nights_.end())
          verdict.compared =
              compare_with_usual(lower(column.name), *night, {nights_.begin(), night}, report_.shows_cells);
      }
    }
    return std::move(report_);
  }

 private:
  ColumnReport& column_named(const std::string& name) {
    const auto [place, is_new] = places_.try_emplace(lower(name), report_.columns.size());
    if (is_new) report_.columns.push_back({.name = name, .first = Timestamp::max()});
    return report_.columns[place->second];
  }

  /// A backfill stores no verdicts, but what it would not learn from.
  void add_backfilled_faults(const WatchedNight& night) {
    for (const auto& [topic, fault] : night.faults) {
      if (fault.nature != Nature::news)
        column_named(topic.column).nights[night.time] = {
            Status::fail, {"it was at fault when it was backfilled; tidemark backtest says how"}};
    }
  }

  WatchReport report_;
  std::optional<SeriesId> own_;
  std::vector<WatchedNight> nights_;
  TimeRange shown_;
  std::map<std::string, std::size_t> places_;  // By the name in lower case.
};

}  // namespace

WatchReport watch_heading(const Suite& suite, const Check& check) {
  return {check.id, check.name, {check.metric().text(), suite.tags}, suite.owner_of(check), check.examples > 0};
}

WatchReport with_stored_nights(WatchReport heading, const Ledger& ledger, TimeRange range) {
  WatchReporter reporter{std::move(heading), ledger, range};
  reporter.add_stored_verdicts(ledger);
  return std::move(reporter).report();
}

WatchReport with_replayed_nights(WatchReport heading, const Ledger& ledger, TimeRange range,
                                 std::span<const Timeline> signals) {
  WatchReporter reporter{std::move(heading), ledger, range};
  for (const Timeline& signal : signals) {
    const Finding& finding = signal.worst();
    reporter.add_signal(signal.signal.value().metric.text(), signal.tags, finding.time, finding.status,
                        finding.message.text());
  }
  return std::move(reporter).report();
}

}  // namespace tidemark
