// The commands that store, list, try and mark series.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cli/context.hpp"
#include "cli/handlers.hpp"
#include "core/tags.hpp"
#include "core/yaml.hpp"
#include "report/listings.hpp"
#include "report/terminal.hpp"
#include "repository/marks.hpp"

namespace tidemark {
namespace {

std::vector<SeriesData> read_series_file(const Arguments& arguments, const Zone& zone,
                                         const std::vector<Metric>& metrics, Names& notices) {
  const VerifyOptions options = verify_options(arguments);
  SeriesRequest request{source_of(arguments.operands[0], options)};
  if (metrics.size() == 1) request.metric = metrics[0];
  if (const auto at = time_flag(arguments, "--at", zone)) request.at = at->from;
  Engine engine{engine_options(options), zone};
  return read_series(engine, request, notices);
}

Leaf test_of(const Arguments& arguments, const Zone& zone) {
  Names given{"--strategy", "--judge", "--window"};
  std::erase_if(given, [&](const std::string& flag) { return !arguments.has(flag); });
  if (given.size() != 1)
    throw UsageError{{}, "detect takes one of --strategy, --judge and --window", "for example --strategy auto"};
  const Node node = parse_flag_value(arguments.one(given[0]), given[0]);
  const Setting setting{node, given[0], "the " + given[0].substr(2)};
  if (given[0] == "--strategy") return {.tests = {AnomalyTest{parse_strategy(setting, zone)}}};
  if (given[0] == "--judge") return {.tests = {JudgeTest{JudgeRule::parse(setting)}}};
  return {.tests = {WindowTest{WindowRule::parse(setting, zone)}}};
}

std::vector<SeriesData> stored_series(Store& store, const HistoryQuery& query, const std::string& location) {
  const Transaction reading{store, Access::read};
  std::vector<SeriesData> found;
  for (const Series& series : matching_series(store, query)) {
    std::vector<Point> points = finite_points(store.points(series.id, {}, k_all));
    if (!points.empty()) found.push_back({Metric::named(series.metric), series.tags, std::move(points)});
  }
  if (found.empty()) throw Error{{location}, "no series of numbers matches", what_there_is(store, query)};
  return found;
}

}  // namespace

Reply run_record(const Arguments& arguments) {
  const Context context{arguments};
  const Tags labels = verify_options(arguments).labels;
  const std::vector<Metric> metrics = metric_flags(arguments);
  if (arguments.operands.empty() != arguments.has("--value"))
    throw UsageError{{}, "record takes either a FILE or --value", "a FILE of - is standard input"};
  const UsageError unnamed{{}, "the values have no metric", "name it with --metric"};
  Names notices;
  std::vector<SeriesData> batch;
  if (arguments.has("--value")) {
    if (metrics.empty()) throw UsageError{unnamed};
    const Node value{arguments.one("--value")};
    batch.push_back({metrics[0],
                     {},
                     {{time_flag(arguments, "--at", context.zone).value_or(TimeRange{clock_now()}).from,
                       Setting{value, "", "--value"}.number()}}});
  } else {
    batch = read_series_file(arguments, context.zone, metrics, notices);
  }
  for (SeriesData& series : batch) {
    if (metrics.empty() && series.metric.text() == k_unnamed_metric) throw UsageError{unnamed};
    if (series.metric.gives(Result::structure))
      throw UsageError{{}, series.metric.text() + " is a table of values, and cannot be recorded as a number"};
    series.tags.insert(context.tags.begin(), context.tags.end());
    if (!has_tags(series.tags, context.tags))
      throw UsageError{{"--tag"},
                       "the file has other values for that tag: " + format_tags(series.tags),
                       "leave the flag out, or rename the column"};
  }
  if (batch.empty())
    notices.emplace_back(metrics.empty() ? "the file has no values" : "the file has no values of " + metrics[0].text());

  const auto store = open_store(context.repository, Access::write);
  Transaction transaction{*store, Access::write};
  Ledger ledger{*store};
  std::size_t count = 0;
  for (const SeriesData& series : batch) {
    std::vector<StoredPoint> points;
    points.reserve(series.points.size());
    for (const Point& point : series.points) {
      points.push_back({point.time, point.value});
      if (!labels.empty()) ledger.put_labels(series.tags, {"", point.time, labels});
    }
    ledger.put_points(ledger.add_series(series.metric, series.tags), points);
    count += points.size();
  }
  transaction.commit();
  Output output = summary_output(Node::Map{{"points", count}, {"series", batch.size()}},
                                 fmt::format("recorded {} of {} in {}", counted(count, "point"),
                                             counted(batch.size(), "series"), without_secrets(context.repository)));
  output.notices = notices;
  return {output};
}

Reply run_history(const Arguments& arguments) {
  const Context context{arguments};
  const HistoryQuery query{metric_flags(arguments), context.tags, range_flags(arguments, context.zone),
                           count_flag(arguments, "--last").value_or(k_all)};
  const auto store = open_store(context.repository, Access::read);
  const Transaction reading{*store, Access::read};
  Output output = arguments.has("--events") ? events_output(list_events(Ledger{*store}, query), context.zone)
                                            : history_output(read_history(Ledger{*store}, query), context.zone);
  if (output.document[output.rows].list().empty())
    output.notices.push_back(fmt::format("no {} match: {}", output.rows, what_there_is(*store, query)));
  return {std::move(output)};
}

Reply run_detect(const Arguments& arguments) {
  const Context context{arguments};
  const Leaf leaf = test_of(arguments, context.zone);
  const TimeRange range = range_flags(arguments, context.zone);
  const HistoryQuery query{metric_flags(arguments), context.tags};
  Names notices;
  std::unique_ptr<Store> store;
  std::vector<SeriesData> series;
  if (arguments.operands.empty()) {
    store = open_store(context.repository, Access::read);
    series = stored_series(*store, query, context.repository);
  } else {
    series = read_series_file(arguments, context.zone, query.metrics, notices);
    const Tags tags = parse_tags(arguments.all("--tag"), "--tag");
    std::erase_if(series, [&](const SeriesData& each) {
      return !has_tags(each.tags, tags) ||
             (!query.metrics.empty() && std::ranges::count(query.metrics, each.metric.key(), &Metric::key) == 0);
    });
    if (series.empty() && (!query.metrics.empty() || !tags.empty()))
      throw Error{{arguments.operands[0]}, "no series in the file matches", "check --metric and --tag"};
  }
  const auto* anomaly = leaf.find<AnomalyTest>();
  const bool replays = anomaly != nullptr && arguments.has("--replay");  // Rules never look ahead anyway.
  Detection found = replays ? detect_by_replay(leaf, series, range, store.get()) : detect(leaf, series, range);
  if (!replays && anomaly != nullptr && anomaly->strategy.detector->needs_training() && found.points > 0 &&
      found.unjudged == found.points) {
    throw Error{
        {},
        anomaly->strategy.type + " learns from the points outside the range that it judges, and there are too few",
        "start the range later with --from, or add --replay"};
  }
  if (const std::string idle = never_fires(leaf.tests[0]); !idle.empty()) notices.push_back(idle);
  const ExitCode code = found.anomalies.empty() ? k_exit_ok : k_exit_found;
  Output output = detect_output(std::move(found), anomaly == nullptr, context.zone);
  output.notices = notices;
  return {std::move(output), code};
}

Reply run_mark(const Arguments& arguments) {
  const std::string action = choice_of(arguments.operands[0], "mark", {"exclude", "baseline", "retire", "clear"});
  const Context context{arguments};
  const HistoryQuery query{.metrics = metric_flags(arguments), .tags = context.tags, .exact = arguments.has("--exact")};
  auto at = time_flag(arguments, "--at", context.zone);
  if (at && context.every) at->from = context.zone.period_start(at->from, *context.every);
  const auto store = open_store(context.repository, Access::read);
  Transaction transaction{*store, Access::write};
  Ledger ledger{*store};
  const std::optional<MarkKind> kind = parse_mark(action);
  const std::vector<Marked> marks =
      kind ? set_marks(ledger, *kind, query, at) : clear_marks(ledger, query, at.value_or(TimeRange{}));
  transaction.commit();
  if (marks.empty()) {
    const Transaction reading{*store, Access::read};
    throw Error{{context.repository}, !kind ? "no marks match" : "no points match", what_there_is(*store, query)};
  }
  Node::List nodes;
  std::vector<Names> rows;
  for (const Marked& each : marks) {
    nodes.emplace_back(Node::Map{{"time", iso_time(each.mark.time)},
                                 {"metric", each.series.metric},
                                 {"tags", tags_to_node(each.series.tags)},
                                 {"mark", mark_name(each.mark.kind)}});
    rows.push_back({context.zone.brief(each.mark.time), format_series(each.series), mark_name(each.mark.kind)});
  }
  const std::string text = format_table({"time", "series", !kind ? "cleared" : "marked"}, rows);
  return {{.document = Node::Map{{"marks", nodes}},
           .rows = "marks",
           .columns = {"time", "metric", "mark"},
           .text = [text](bool /*colour*/) { return std::string{text}; }}};
}

}  // namespace tidemark
