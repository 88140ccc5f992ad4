#include "front/app/detect.hpp"

#include <algorithm>

#include "base/yaml.hpp"
#include "data/series/series_file.hpp"
#include "history/open/open_store.hpp"
#include "history/store/memory_store.hpp"
#include "logic/model/tags.hpp"
#include "night/judge/judging.hpp"

namespace tidemark {
namespace {

Leaf leaf_of(const DetectOptions& options, const Zone& zone) {
  if (!options.strategy.empty() + !options.judge.empty() + !options.window.empty() != 1)
    throw UsageError{{}, "detect takes one of --strategy, --judge and --window", "for example --strategy auto"};
  Leaf leaf;
  const auto add = [&](const std::string& text, const std::string& name, const auto& parse) {
    if (text.empty()) return;
    const Node node = parse_flag_value(text, "--" + name);
    leaf.tests.emplace_back(parse({node, "--" + name, "the " + name}, {leaf.metric, zone}));
  };
  add(options.strategy, "strategy", AnomalyTest::parse);
  add(options.judge, "judge", JudgeTest::parse);
  add(options.window, "window", WindowTest::parse);
  return leaf;
}

std::vector<SeriesData> series_in_store(Store& store, const HistoryQuery& query, const std::string& location) {
  const Transaction reading{store, Access::read};
  std::vector<SeriesData> found;
  for (const Series& series : matching_series(store, query)) {
    std::vector<Point> points = finite_points(store.points(series.id, {}, k_all));
    if (!points.empty())
      found.push_back({Metric::named(series.metric), series.tags, std::move(points), Ledger{store}.kind_of(series.id)});
  }
  if (found.empty()) throw Error{{location}, "no series of numbers matches", what_there_is(store, query)};
  return found;
}

std::vector<SeriesData> series_in_file(const DetectOptions& options, const std::vector<Metric>& metrics,
                                       const Zone& zone, Names& notices) {
  SeriesRequest request{options.reading.source(options.file)};
  if (metrics.size() == 1) request.metric = metrics[0];
  Engine engine{options.reading.engine(), zone};
  std::vector<SeriesData> series = read_series(engine, request, notices);
  std::erase_if(series, [&](const SeriesData& each) {
    return !has_tags(each.tags, options.where.tags) ||
           (!metrics.empty() && std::ranges::count(metrics, each.metric.key(), &Metric::key) == 0);
  });
  if (series.empty() && (!metrics.empty() || !options.where.tags.empty()))
    throw Error{{options.file}, "no series in the file matches", "check --metric and --tag"};
  return series;
}

/// Adds what one test finds in one series after another.
class Finder {
 public:
  Finder(TimeRange range, Detection& found) : range_{range}, found_{found} {}

  void by_strategy(const Detector& detector, const SeriesData& series, Store* origin) {
    const auto [begin, end] = count_points(series);
    if (begin == end) return;
    const Anomalies anomalies = detector.find(series.points, begin, end, series.kind);
    found_.unjudged += end - begin - anomalies.judged;
    for (const auto& [i, verdict] : anomalies.found) {
      const Point& point = series.points[i];
      Finding finding{.time = point.time,
                      .value = point.value,
                      .lower = verdict.lower,
                      .upper = verdict.upper,
                      .message = describe(verdict, point.value)};
      if (verdict.began && origin != nullptr) {
        const Transaction reading{*origin, Access::read};
        finding.message.add_clause(describe_run(labels_at(Ledger{*origin}, series.tags, *verdict.began)));
      }
      add(series, std::move(finding));
    }
  }

  void by_replay(const Leaf& leaf, const SeriesData& series, Store* origin) {
    const auto [begin, end] = count_points(series);
    if (begin == end) return;
    MemoryStore scratch;
    Store& store = origin != nullptr ? *origin : scratch;
    const Transaction reading{store, Access::read};
    Ledger ledger{store};
    if (origin == nullptr) {
      std::vector<StoredPoint> points;
      for (const Point& point : series.points) points.push_back({point.time, point.value});
      ledger.put_points(ledger.add_series(series.metric, series.tags, series.kind), points);
    }
    SeriesInput input{series.tags, store.series_id(series.metric, series.tags)};
    for (const Point& point : Points{series.points}.subspan(begin, end - begin))
      input.candidates.push_back({point.time, Measurement::of(point.value)});
    const Suite no_suite;
    const Check check{.condition = {leaf}};
    for (Finding& finding : judge_series({ledger, no_suite, check, {}}, leaf, input).findings) {
      if (finding.status == Status::learning) ++found_.unjudged;
      if (finding.status == Status::fail) add(series, std::move(finding));
    }
  }

  void by_judge(const JudgeTest& test, const SeriesData& series) {
    const auto [begin, end] = count_points(series);
    found_.unjudged += std::clamp(test.points_needed({}), begin, end) - begin;
    add_checks(series, test.rule.evaluate(series.points),
               [&](const RuleCheck& check) { return test.rule.describe(check); });
  }

  void by_window(const WindowRule& rule, const SeriesData& series, Timestamp until) {
    if (!rule.admits(series.tags)) return;
    count_points(series);
    add_checks(series, rule.evaluate(series.points, until),
               [&](const RuleCheck& check) { return rule.describe(check, series.tags); });
  }

 private:
  /// Returns their indices.
  std::pair<std::size_t, std::size_t> count_points(const SeriesData& series) {
    const Points points = series.points;
    const auto begin = std::ranges::lower_bound(points, range_.from, {}, &Point::time);
    const auto end = std::max(begin, std::ranges::upper_bound(points, range_.to, {}, &Point::time));
    found_.points += static_cast<std::size_t>(end - begin);
    return {begin - points.begin(), end - points.begin()};
  }

  void add(const SeriesData& series, Finding finding) {
    found_.anomalies.push_back({{series.metric.text(), series.tags}, std::move(finding)});
  }

  template <class Describe>
  void add_checks(const SeriesData& series, const std::vector<RuleCheck>& checks, const Describe& describe_check) {
    for (const RuleCheck& check : checks) {
      if (check.holds && range_.contains(check.time))
        add(series, {.time = check.time, .value = check.value, .message = describe_check(check)});
    }
    for (const Event& event : events_of(checks)) {
      if (range_.contains(event.time)) found_.events.push_back({{series.metric.text(), series.tags}, event});
    }
  }

  TimeRange range_;
  Detection& found_;
};

Timestamp newest_time(const std::vector<SeriesData>& series) {
  Timestamp newest = Timestamp::min();
  for (const SeriesData& each : series) newest = std::max(newest, each.points.back().time);
  return newest;
}

void require_training(const NamedStrategy& strategy, const Detection& found) {
  if (!strategy.detector->needs_training() || found.points == 0 || found.unjudged < found.points) return;
  throw Error{{},
              strategy.type + " learns from the points outside the range that it judges, and there are too few",
              "start the range later with --from, or add --replay"};
}

}  // namespace

Detection detect(const DetectOptions& options, Timestamp now) {
  const Context context{options.where, now};
  const Leaf leaf = leaf_of(options, context.zone);
  const TimeRange range = context.range(options.range);
  const HistoryQuery query{parse_metrics(options.metrics), context.tags};
  const auto* anomaly = leaf.find<AnomalyTest>();
  Detection found{.has_events = anomaly == nullptr, .zone = context.zone};
  const auto store = options.file.empty() ? open_store(context.repository, Access::read) : nullptr;
  const std::vector<SeriesData> series = store ? series_in_store(*store, query, context.repository.shown())
                                               : series_in_file(options, query.metrics, context.zone, found.notices);
  const Timestamp until = range.to == Timestamp::max() ? newest_time(series) : range.to;

  Finder finder{range, found};
  for (const SeriesData& each : series) {
    // Rules never look ahead, so a replay changes nothing for them.
    if (const auto* judge = leaf.find<JudgeTest>()) {
      finder.by_judge(*judge, each);
    } else if (const auto* window = leaf.find<WindowTest>()) {
      finder.by_window(window->rule, each, until);
    } else if (options.replay) {
      finder.by_replay(leaf, each, store.get());
    } else {
      finder.by_strategy(*anomaly->strategy.detector, each, store.get());
    }
  }
  if (anomaly != nullptr && !options.replay) require_training(anomaly->strategy, found);
  if (const std::string idle = never_fires(leaf.tests[0]); !idle.empty()) found.notices.push_back(idle);
  std::ranges::stable_sort(found.anomalies, {}, [](const Detection::Anomaly& one) { return one.finding.time; });
  std::ranges::stable_sort(found.events, {}, [](const Detection::Raised& raised) { return raised.event.time; });
  return found;
}

}  // namespace tidemark
