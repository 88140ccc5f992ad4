#pragma once

#include <optional>
#include <vector>

#include "data/engine/engine.hpp"
#include "data/source/source.hpp"
#include "logic/model/metric.hpp"
#include "logic/model/series_kind.hpp"

namespace tidemark {

/// A series with its points: finite, oldest first, and one for each time.
struct SeriesData {
  Metric metric;
  Tags tags;
  std::vector<Point> points;
  SeriesKind kind = SeriesKind::gauge;
};

/// The metric of values that neither the file nor the request names.
constexpr const char* k_unnamed_metric = "value";

struct SeriesRequest {
  Source source;
  std::optional<Metric> metric{};  ///< Names the values or, where the file names several metrics, picks one.
  std::optional<Timestamp> at{};   ///< The time of a file that has none.
};

/// Reads a file with columns `time`, `value` and optionally `metric`; every other column is a tag. Without `value`,
/// each numeric column is a metric. It also reads the formats of other programs that docs/reading.md lists. The last
/// row for a series and time wins. Adds to `notices` what it skips. Throws Error.
[[nodiscard]] std::vector<SeriesData> read_series(Engine& engine, const SeriesRequest& request, Names& notices);

}  // namespace tidemark
