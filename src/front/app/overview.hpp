#pragma once

#include <optional>

#include "front/app/explain.hpp"
#include "front/app/history.hpp"
#include "front/app/incidents.hpp"
#include "night/run/series_report.hpp"
#include "night/run/watch_report.hpp"

namespace tidemark {

/// What a page shows.
struct Overview {
  std::vector<SeriesReport> reports{};
  std::vector<WatchReport> watches{};
  std::vector<ShownIncident> incidents{};  ///< The most urgent first, and the resolved ones last.
  Zone zone{};
  std::optional<Duration> every{};
  std::optional<Timestamp> due{};  ///< The newest period that should have had its run by now.
  std::vector<ExplainedWatch> lessons{};
  std::string suite{};  ///< Its name, if it is of one.
};

struct StoredOverview {
  Overview overview;
  Names notices{};
};

/// Each check by its newest verdict. One that its suite no longer has speaks for nothing.
[[nodiscard]] StoredOverview stored_overview(const HistoryOptions& options, Timestamp now);

}  // namespace tidemark
