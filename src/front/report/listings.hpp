#pragma once

#include <vector>

#include "front/app/analyze.hpp"
#include "front/app/backtest.hpp"
#include "front/app/detect.hpp"
#include "front/app/history.hpp"
#include "front/report/output.hpp"

namespace tidemark {

// The outputs that are lists of rows. Text shows times in the result's zone; JSON and CSV have them in UTC.

[[nodiscard]] Output analyze_output(const Analysis& analysis);
[[nodiscard]] Output history_output(Stored<SeriesHistory> stored);
[[nodiscard]] Output events_output(Stored<std::vector<ListedEvent>> stored);
[[nodiscard]] Output detect_output(Detection detection);
[[nodiscard]] Output backtest_output(Backtest backtest);
/// The text is a script, with the notices as comments.
[[nodiscard]] Output statements_output(const Statements& statements);

}  // namespace tidemark
