#pragma once

#include <optional>
#include <string>
#include <vector>

#include "repository/history.hpp"

namespace tidemark {

namespace mark {
constexpr const char* k_exclude = "exclude";    ///< The point is kept out of later checks' history.
constexpr const char* k_baseline = "baseline";  ///< History starts at the point.
constexpr const char* k_retire = "retire";      ///< The series is not judged until it has a newer point.
constexpr const char* k_clear = "clear";        ///< Not a mark: takes marks away.
}  // namespace mark

struct Marked {
  SeriesKey series;
  Timestamp time;
  std::string mark;
};

/// Marks the points of the matching series within `at`, or else the newest of each. Returns the marks set or cleared;
/// if there are none, nothing has changed.
[[nodiscard]] std::vector<Marked> apply_mark(Store& store, const std::string& action, const HistoryQuery& series,
                                             const std::optional<TimeRange>& at);

[[nodiscard]] bool is_retired(Store& store, SeriesId series, Timestamp until);

}  // namespace tidemark
