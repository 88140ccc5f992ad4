#pragma once

#include <vector>

#include "analyzer/measure.hpp"
#include "app/replay.hpp"
#include "report/output.hpp"
#include "repository/events.hpp"
#include "repository/history.hpp"

namespace tidemark {

// The outputs that are lists of rows. Text shows times in `zone`; JSON and CSV have them in UTC.

[[nodiscard]] Output analyze_output(const std::vector<Request>& requests, const std::vector<Measured>& results);
[[nodiscard]] Output history_output(History history, const Zone& zone);
[[nodiscard]] Output events_output(std::vector<ListedEvent> events, const Zone& zone);
[[nodiscard]] Output detect_output(Detection detection, bool has_events, const Zone& zone);
[[nodiscard]] Output backtest_output(std::vector<Replayed> replays, const Zone& zone);
/// The text is a script, with the notes as comments.
[[nodiscard]] Output statements_output(const Names& statements, const Names& notes);

}  // namespace tidemark
