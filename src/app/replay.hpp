#pragma once

#include <string>
#include <vector>

#include "dataset/series_file.hpp"
#include "repository/history.hpp"
#include "run/series_report.hpp"
#include "run/suite_measurer.hpp"

namespace tidemark {

/// What a check would have said of one series, night by night.
struct Replayed {
  std::string suite;
  std::string check;
  std::string metric;
  Timeline timeline;
};

/// Judges every stored point in `range` by the points before it, just as its own run would have. Stores nothing.
/// If `reports` is given it gets one for each result, which the worst night speaks for.
[[nodiscard]] std::vector<Replayed> backtest(const SuiteMeasurer& loaded, Store& store, TimeRange range,
                                             std::vector<SeriesReport>* reports = nullptr);

struct Detection {
  struct Anomaly {
    SeriesKey series;
    Finding finding;
  };
  struct Raised {
    SeriesKey series;
    Event event;
  };
  std::vector<Anomaly> anomalies{};  ///< Oldest first, as are the events.
  std::vector<Raised> events{};
  std::size_t points = 0;    ///< In the range.
  std::size_t unjudged = 0;  ///< Of those, with too little around them.
};

/// Holds the points in `range` against the test's strategy or rule, with each whole series as context.
[[nodiscard]] Detection detect(const Leaf& leaf, const std::vector<SeriesData>& series, TimeRange range);

/// As `detect` for a strategy, but each point is judged by earlier ones alone. Stored series bring their marks.
[[nodiscard]] Detection detect_by_replay(const Leaf& leaf, const std::vector<SeriesData>& series, TimeRange range,
                                         Store* origin);

}  // namespace tidemark
