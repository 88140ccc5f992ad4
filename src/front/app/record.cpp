#include "front/app/record.hpp"

#include <algorithm>
#include <optional>

#include "base/files.hpp"
#include "data/series/series_file.hpp"
#include "history/open/history.hpp"
#include "history/store/retrying.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

UsageError unnamed_values() { return {{}, "the values have no metric", "name it with --metric"}; }

std::vector<SeriesData> given_values(const RecordOptions& options, const Context& context, Names& notices) {
  const std::optional<Metric> metric =
      options.metric.empty() ? std::nullopt : std::optional{parse_metrics({options.metric})[0]};
  const std::optional<TimeRange> at = context.time(options.at, "--at");
  if (!options.value.empty()) {
    if (!metric) throw unnamed_values();
    const Node value{options.value};
    return {{*metric, {}, {{at ? at->from : context.now, Setting{value, "", "--value"}.number()}}}};
  }
  SeriesRequest request{options.reading.source(options.file), metric};
  if (at) request.at = at->from;
  Engine engine{options.reading.engine(), context.zone};
  std::vector<SeriesData> batch = read_series(engine, request, notices);
  if (batch.empty())
    notices.push_back(metric ? "the file has no values of " + metric->text() : "the file has no values");
  const auto is_unnamed = [](const SeriesData& series) { return series.metric.text() == k_unnamed_metric; };
  if (!metric && std::ranges::any_of(batch, is_unnamed)) throw unnamed_values();
  return batch;
}

void check_and_tag(SeriesData& series, const Tags& tags) {
  if (series.metric.gives(Result::structure))
    throw UsageError{{}, series.metric.text() + " is a table of values, and cannot be recorded as a number"};
  series.tags = redacted(std::move(series.tags));
  series.tags.insert(tags.begin(), tags.end());
  if (!has_tags(series.tags, tags))
    throw UsageError{{"--tag"},
                     "the file has other values for that tag: " + format_tags(series.tags),
                     "leave the flag out, or rename the column"};
}

void save_series(const SeriesData& series, const Tags& labels, Ledger& ledger) {
  std::vector<StoredPoint> points;
  points.reserve(series.points.size());
  for (const Point& point : series.points) {
    points.push_back({point.time, point.value});
    if (!labels.empty()) ledger.put_labels(series.tags, {"", point.time, labels});
  }
  ledger.put_points(ledger.add_series(series.metric, series.tags, series.kind), points);
}

}  // namespace

Recorded record_values(const RecordOptions& options, Timestamp now) {
  const Context context{options.where, now};
  if (options.file.empty() == options.value.empty())
    throw UsageError{{}, "record takes either a FILE or --value", "a FILE of - is standard input"};
  Recorded recorded{context.repository.shown()};
  std::vector<SeriesData> batch = given_values(options, context, recorded.notices);
  for (SeriesData& series : batch) check_and_tag(series, context.tags);

  History history{context.repository};
  if (history.is_emptied())
    recorded.notices.push_back("the repository " + recorded.repository + " was empty, and starts anew");
  Store& store = history.created_if_missing();
  write_to(store, [&] {
    Ledger ledger{store};
    for (const SeriesData& series : batch) save_series(series, options.labels, ledger);
  });
  recorded.series = batch.size();
  for (const SeriesData& series : batch) recorded.points += series.points.size();
  std::ranges::move(store.notices(), std::back_inserter(recorded.notices));
  return recorded;
}

}  // namespace tidemark
