#pragma once

#include <map>
#include <optional>

#include "data/series/series_file.hpp"

namespace tidemark {

/// Gathers the values of a file, in any order, into series. Throws Error past the limits.
class SeriesCollector {
 public:
  /// Null for a metric that is not the one picked.
  SeriesData* series(const Metric& metric, const Tags& tags, const std::optional<Metric>& picked);
  /// Does nothing for null.
  void add(SeriesData* series, Point point);
  /// Adds to `notices` what it has skipped, and what looks like a mistake.
  std::vector<SeriesData> finish(const std::string& file, Names& notices);

 private:
  std::map<std::pair<std::string, Tags>, SeriesData> series_;
  std::size_t values_ = 0;
  std::size_t skipped_ = 0;
};

}  // namespace tidemark
