#pragma once

#include <functional>
#include <optional>
#include <string>

#include "logic/model/series_kind.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

/// One value, as a format of another program gives it.
struct SeriesSample {
  std::string name;  ///< Of the metric. Empty if the file has none.
  Tags tags{};
  double value = 0;
  std::optional<Timestamp> time{};
  bool is_time_of_file = false;  ///< The time is only when the file was written, so that the user may give another.
  SeriesKind kind = SeriesKind::gauge;
};

using TakeSample = std::function<void(const SeriesSample&)>;

/// Where a reader of a whole document puts what it finds.
struct ResultSink {
  TakeSample take;
  std::function<void(const std::string&)> notice;
};

}  // namespace tidemark
