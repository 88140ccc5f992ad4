#include "front/app/analyze.hpp"

#include <optional>

#include <utility>
#include "base/written_time.hpp"
#include "config/suite/wildcards.hpp"
#include "measure/analyzer/measurable.hpp"

namespace tidemark {
namespace {

/// The data, opened once its metrics are known to be sound.
struct OpenedAnalysis {
  OpenedAnalysis(const AnalyzeOptions& options, const Source& source, Timestamp now)
      : engine{options.reading.engine(), parse_zone(options.timezone)} {
    const Timestamp clock = options.at.empty() ? now : parse_given_time(options.at, engine.zone(), now, {"--at"}).from;
    for (const Metric& metric : parse_analyzers(options.metrics)) {
      check_measurable(metric, {"--metric"}, source, [this]() -> Engine& { return engine; });
      requests.push_back({metric, options.by});
    }
    if (requests.empty())
      throw UsageError{
          {}, "analyze needs a --metric", "for example --metric size; tidemark analyze --help lists them all"};
    measurer.emplace(data.emplace(engine, source), MeasureOptions{.now = clock, .date = clock});
    Names columns;
    for (const Column& column : data->columns_and_fields()) columns.push_back(column.name);
    for (const Request& written : std::exchange(requests, {})) {
      const std::vector<Metric> matches =
          has_wildcard(written.metric) ? metrics_matching(written.metric, columns) : std::vector<Metric>{};
      for (const Metric& metric : matches.empty() ? std::vector{written.metric} : matches)
        requests.push_back({metric, written.by});
    }
  }

  Engine engine;
  std::vector<Request> requests;
  std::optional<Dataset> data;
  std::optional<Measurer> measurer;
};

Source source_of(const AnalyzeOptions& options) {
  Source source = options.reading.source(options.data);
  source.references = references_of({}, options.references);
  return source;
}

}  // namespace

Analysis analyze(const AnalyzeOptions& options, Timestamp now) {
  OpenedAnalysis opened{options, source_of(options), now};
  return {opened.requests, opened.measurer->measure(opened.requests), opened.data->notices()};
}

Statements explain_analysis(const AnalyzeOptions& options, Timestamp now) {
  OpenedAnalysis opened{options, previewed(source_of(options)), now};
  return {opened.measurer->explain(opened.requests), opened.data->notices()};
}

}  // namespace tidemark
