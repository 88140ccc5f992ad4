#pragma once

#include <optional>

#include "run/run.hpp"
#include "run/series_report.hpp"
#include "run/suite_measurer.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

/// What one check said of one series, as users get it.
struct SeriesResult {
  const CheckFindings* findings = nullptr;
  CheckResult result{};
  std::optional<SeriesReport> report{};
};

/// One for each of the run's timelines. It reads the history that goes with them.
[[nodiscard]] std::vector<SeriesResult> results_of(const Run& run, const Ledger& ledger, const VerifyOptions& options,
                                                   bool with_reports);

/// Fetches example rows for the first failures. Each costs a scan, so it comes after the lock is gone. The run is saved
/// by then, and a search that fails only adds a notice.
void add_examples(std::vector<SeriesResult>& results, SuiteMeasurer& measurer, Names& notices);

}  // namespace tidemark
