#include "front/app/overview.hpp"

#include <algorithm>
#include <optional>

#include "history/ledger/profiles.hpp"
#include "history/ledger/roster.hpp"
#include "history/open/open_store.hpp"
#include "history/store/overlay_store.hpp"
#include "night/run/adoption.hpp"
#include "night/run/loading.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_resolved_shown = 10;

/// The checks that each suite has now, as far as the repository knows.
class Rosters {
 public:
  explicit Rosters(const Ledger& ledger) {
    const Metric no_metric;
    for (const Series& run : ledger.rows().find_series(&no_metric, {})) {
      for (Roster& roster : ledger.all<Roster>(run.id)) all_.emplace_back(run.tags, std::move(roster));
    }
    std::ranges::stable_sort(all_, std::greater{}, [](const auto& one) { return one.first.size(); });
  }

  void annotate(SeriesReport& report) const {
    const auto own = std::ranges::find_if(all_, [&](const auto& one) {
      return one.second.suite == report.check.suite && has_tags(report.series.tags, one.first);
    });
    if (own == all_.end()) return;
    const Roster::Entry* entry = own->second.find(report.check.key);
    if (entry != nullptr) {
      report.owner = entry->owner;
      report.is_of_watch = entry->metric.empty();
    }
    if (entry != nullptr && (report.is_of_watch || still_judges(*entry, report.series, own->first))) return;
    report.is_removed = true;
    report.headline.reset();
  }

  [[nodiscard]] std::vector<WatchReport> watches(const Ledger& ledger, const Tags& wanted) const {
    std::vector<WatchReport> found;
    for (auto [tags, roster] : all_) {
      for (const Roster::Entry& entry : roster.checks) {
        if (!entry.metric.empty() || !has_tags(tags, wanted)) continue;
        const std::string metric = roster.place_watch(entry.key, entry.name, ledger, tags);
        found.push_back({{roster.suite, entry.key}, entry.name, {metric, tags}, entry.owner});
      }
    }
    return found;
  }

  [[nodiscard]] bool has(const Failure& failure) const {
    SeriesReport report{.check = failure.id.check, .series = {failure.id.metric, failure.id.tags}};
    annotate(report);
    return !report.is_removed;
  }

 private:
  /// A named check keeps its id when its metric or its segments change.
  static bool still_judges(const Roster::Entry& entry, const SeriesKey& series, const Tags& run_tags) {
    return entry.metric == Metric::named(series.metric).key() &&
           (entry.by.empty() || series.tags == run_tags || is_segment(series.tags, run_tags, entry.by));
  }

  std::vector<std::pair<Tags, Roster>> all_;  // Those of the most tags first.
};

/// On a red night a watch has verdicts only for its signals, and its own last pass must not speak for it.
void drop_outdated_summaries(Overview& overview) {
  for (const WatchReport& watch : overview.watches) {
    std::erase_if(overview.reports, [&](const SeriesReport& report) {
      return report.series.metric == watch.series.metric && report.series.tags == watch.series.tags &&
             !watch.nights.empty() && report.headline < watch.nights.rbegin()->first;
    });
  }
}

bool is_measured_by(const std::string& suite, const SeriesKey& key, const Ledger& ledger) {
  return ledger.latest<Owner>(ledger.rows().series_id(Metric::named(key.metric), key.tags), suite).has_value();
}

/// A signal has a verdict only on the nights when it is out. On the watch's other nights it has passed, and an old
/// failure no longer speaks for it.
void add_silent_verdicts(std::vector<SeriesReport>& reports, const WatchReport& watch, const Ledger& ledger) {
  if (watch.verified.empty()) return;
  const Timestamp newest = *watch.verified.rbegin();
  for (SeriesReport& report : reports) {
    if (report.series.metric == watch.series.metric || !has_tags(report.series.tags, watch.series.tags)) continue;
    if (report.name.empty() ? !is_measured_by(watch.check.suite, report.series, ledger) : report.check != watch.check)
      continue;
    report.is_detail = report.headline != newest;
    for (const Timestamp time : watch.verified) {
      const auto status = watch.nights.find(time);
      const bool has_place = report.nights.contains(time) || (time == newest && report.headline);
      if (!has_place || status == watch.nights.end() || status->second == Status::error || report.nights[time].status)
        continue;
      report.nights[time].status = status->second;
      report.headline = std::max(report.headline, std::optional{time});
    }
    if (report.headline != newest && report.status() >= Status::warn) report.is_detail = false;
    if (!report.headline) continue;
    report.check = watch.check;
    report.name = watch.name;
    report.owner = watch.owner;
    report.is_of_watch = true;
  }
}

std::vector<ShownIncident> incidents_shown(std::vector<ShownIncident> all, const Rosters& rosters,
                                           const HistoryQuery& query) {
  std::size_t resolved = 0;
  const auto is_asked_for = [&](const Failure& failure) {
    const bool has_metric =
        query.metrics.empty() || std::ranges::count(query.metrics, failure.id.metric, &Metric::key) > 0;
    return has_metric && has_tags(failure.id.tags, query.tags) && rosters.has(failure);
  };
  std::erase_if(all, [&](const ShownIncident& one) {
    if (std::ranges::none_of(one.view.incident.failures, is_asked_for)) return true;
    return one.view.resolved && (*one.view.resolved < query.range.from || ++resolved > k_resolved_shown);
  });
  return all;
}

}  // namespace

StoredOverview stored_overview(const HistoryOptions& options, Timestamp now) {
  Context context{options.where, now};
  const HistoryQuery query{parse_metrics(options.metrics), context.tags, context.range(options.range),
                           options.last.value_or(options.range.from.empty() ? k_reported_points : k_all)};
  const auto store = overlay_on(open_store(context.repository, Access::read));
  const Transaction never_committed{*store, Access::write};
  Ledger ledger{*store, context.repository};
  StoredOverview stored{{.zone = context.zone, .every = context.every}};
  Overview& overview = stored.overview;
  std::optional<Suite> suite;
  if (!options.where.suite.empty()) {
    // As its next run will, so that a check that was deleted since is known to be gone.
    suite = load_suite(options.where.suite, {.notify = Notify::ignored});
    if (ledger.latest<Roster>(ledger.run_series(merged(suite->tags, options.where.tags)), suite->name))
      suite->tags = context.tags;
    if (suite->source) expand_wildcards(*suite, stored_matches(*suite, ledger));
    if (!suite->tables || (suite->tags.contains(k_table_tag) && suite->dbt.empty())) adopt_history(*suite, now, ledger);
  }

  const Rosters rosters{ledger};
  overview.reports = stored_reports(ledger, query);
  for (SeriesReport& report : overview.reports) rosters.annotate(report);
  if (overview.reports.empty()) stored.notices.push_back("no points match: " + what_there_is(*store, query));
  for (WatchReport& heading :
       query.metrics.empty() ? rosters.watches(ledger, query.tags) : std::vector<WatchReport>{}) {
    if (suite && suite->source) heading.shows_cells = suite->source->show_values;
    overview.watches.push_back(with_stored_nights(std::move(heading), ledger, query.range));
  }
  drop_outdated_summaries(overview);
  for (const WatchReport& watch : overview.watches) add_silent_verdicts(overview.reports, watch, ledger);
  if (suite) overview.suite = suite->name;
  const auto is_watch = [](const Check& check) { return check.watch() != nullptr; };
  if (suite && !overview.watches.empty() && std::ranges::any_of(suite->checks, is_watch)) {
    overview.lessons =
        suite->tables ? explain_watches({options.where.repository, options.where.suite, options.where.timezone}, now)
                      : explain_suite(*suite, ledger);
  }
  // A tag may be a segment's, which no run has.
  context.tags = suite ? suite->tags : Tags{};
  overview.incidents = incidents_shown(
      stored_incidents(ledger, context, {{options.where.repository, options.where.suite, options.where.timezone}, true},
                       query.range.to)
          .incidents,
      rosters, query);

  std::optional<Timestamp> newest;
  for (const SeriesReport& report : overview.reports) newest = std::max(newest, report.headline);
  if (!newest || !suite || !suite->every) return stored;
  // The period that is running may have its run later.
  const Timestamp lagged = context.zone.add(now, suite->lag.value_or(Duration{}), -1);
  overview.due =
      std::min(query.range.to, context.zone.add(lagged, *suite->every, suite->awaits_whole_periods() ? -2 : -1));
  // One period for the lag, one that is running, and one to spare.
  if (context.every && options.range.to.empty() && context.zone.add(*newest, *context.every, 3) < now)
    stored.notices.push_back("nothing has been judged since " + context.zone.brief(*newest));
  return stored;
}

}  // namespace tidemark
