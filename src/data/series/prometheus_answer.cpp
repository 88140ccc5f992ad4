#include "data/series/prometheus_answer.hpp"

#include <cmath>

#include "base/text.hpp"
#include "base/time.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

/// A pair is a time in seconds, and a value as text.
void take_pair(SeriesSample& sample, const Node& pair, const ResultSink& sink) {
  const Node::List& parts = pair.list();
  const std::optional<double> value = parts.size() == 2 ? parse_number(parts[1].text()) : std::nullopt;
  constexpr double k_year_10000 = 253'402'300'800;
  if (!value || !(std::abs(parts[0].number()) < k_year_10000))
    throw Error{{"", pair.line()}, "a sample is not a time and a number", R"(it is written like [1773014400, "93.5"])"};
  sample.time = from_millis(std::round(parts[0].number() * 1000));
  sample.value = *value;
  sink.take(sample);
}

SeriesSample sample_for(const Node& labels) {
  SeriesSample sample;
  for (const auto& [name, value] : labels.map()) {
    if (name == "__name__") {
      sample.name = value.text();
    } else if (!value.text().empty()) {
      sample.tags[name] = value.text();
    }
  }
  return sample;
}

}  // namespace

bool is_prometheus_answer(const Node& document) {
  return document["status"].is_text() && (document["data"]["resultType"].is_text() || document["errorType"].is_text());
}

void read_prometheus_answer(const Node& document, const ResultSink& sink) {
  if (document["status"] != "success")
    throw Error{{}, "the query failed: " + printable(document["error"].is_text() ? document["error"].text() : "")};
  for (const Node& warning : document["warnings"].list()) sink.notice("Prometheus warns: " + printable(warning.text()));
  const std::string& type = document["data"]["resultType"].text();
  const Node& result = document["data"]["result"];
  if (type == "scalar") {
    SeriesSample unnamed;
    return take_pair(unnamed, result, sink);
  }
  if (type != "vector" && type != "matrix") throw Error{{}, "a result of type " + excerpt(type) + " has no numbers"};
  for (const Node& series : result.list()) {
    if (!series["histogram"].is_null() || !series["histograms"].is_null())
      throw Error{{"", series.line()},
                  "a native histogram is no number",
                  "query histogram_quantile() or histogram_count() of it"};
    SeriesSample sample = sample_for(series["metric"]);
    if (type == "vector") take_pair(sample, series["value"], sink);
    for (const Node& pair : series["values"].list()) take_pair(sample, pair, sink);
  }
}

}  // namespace tidemark
