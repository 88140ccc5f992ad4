#pragma once

#include <memory>

#include "data/dataset/dataset.hpp"
#include "history/ledger/history.hpp"
#include "measure/pattern/pattern.hpp"

namespace tidemark {

/// Stored points as a table of events: time, metric, value, the worst verdict's status, lower and upper, the names of
/// the checks that failed, and one column for each tag.
[[nodiscard]] std::unique_ptr<Dataset> point_events(Engine& engine, const SeriesHistory& history,
                                                    const std::string& name);

/// Gives a pattern over `point_events` its time column and, unless it has one, the series as its key.
[[nodiscard]] Pattern over_points(Pattern pattern, const SeriesHistory& history);

}  // namespace tidemark
