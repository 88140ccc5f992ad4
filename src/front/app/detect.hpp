#pragma once

#include "front/app/context.hpp"
#include "logic/model/finding.hpp"

namespace tidemark {

struct DetectOptions {
  std::string file{};  ///< Empty for stored history.
  std::string strategy{};
  std::string judge{};
  std::string window{};
  bool replay = false;
  Names metrics{};
  RangeOptions range{};
  RepositoryOptions where{};
  DataOptions reading{};
};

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
  bool has_events = false;           ///< Rules have them, and strategies do not.
  std::vector<Raised> events{};
  std::size_t points = 0;    ///< In the range.
  std::size_t unjudged = 0;  ///< Of those, with too little around them.
  Zone zone{};
  Names notices{};
};

/// Holds the points in the range against one strategy or rule, with each whole series as context. In a replay, each is
/// judged by earlier ones alone, and stored series bring their marks.
[[nodiscard]] Detection detect(const DetectOptions& options, Timestamp now);

}  // namespace tidemark
