#pragma once

#include <optional>
#include <string>

#include "core/node.hpp"
#include "repository/store.hpp"
#include "rule/window.hpp"

namespace tidemark {

/// The kinds of Record. They are part of the stored format. "Of a run" means on the series that has no metric.
namespace kind {
constexpr const char* k_owner = "owner";    ///< The suite that measures the series is its name.
constexpr const char* k_cursor = "cursor";  ///< How far a check had judged the series after the run at this time.
constexpr const char* k_labels = "labels";  ///< Of a run.
constexpr const char* k_mark = "mark";      ///< Named exclude, baseline or retire.
constexpr const char* k_event = "event";    ///< A check's alarm began, went on or ended.
constexpr const char* k_outbox = "outbox";  ///< Of a run: a notification that is still to be delivered.
constexpr const char* k_deequ = "deequ";    ///< What Deequ wrote and our model has no place for.
constexpr const char* k_file = "file";      ///< Of a run: the mergeable state of one file of a suite's source.
}  // namespace kind

struct WindowCursor {
  Millis step{};
  WindowState state{};
  std::int64_t checked = 0;  ///< The last step that was reported.
};

/// How far a check has judged a series.
struct Progress {
  /// The newest point that it judged. It is not the time of the run, so that a point which arrives late is not missed.
  std::optional<Timestamp> through{};
  std::optional<WindowCursor> window{};

  [[nodiscard]] bool empty() const { return !through && !window; }
  /// Nothing if the window counted in other steps then.
  [[nodiscard]] std::optional<WindowCursor> window_for(Millis step) const {
    return window && window->step == step ? window : std::nullopt;
  }
  [[nodiscard]] Node to_node() const;
  [[nodiscard]] static Progress from_node(const Node& body);
};

/// The name of a record that belongs to one check.
[[nodiscard]] std::string check_key(const std::string& suite, const std::string& check);

/// The body of the newest such record within `range`, or null.
[[nodiscard]] Node latest_record(Store& store, SeriesId series, const std::string& kind, const std::string& name,
                                 TimeRange range);

/// Stores a run's labels, in place of any that an earlier run at that time had.
void put_labels(Store& store, const Tags& tags, Timestamp time, const std::string& suite, const Tags& labels);

/// All times before `time`.
[[nodiscard]] inline TimeRange before(Timestamp time) {
  return {.to = time == Timestamp::min() ? time : time - k_instant};
}

}  // namespace tidemark
