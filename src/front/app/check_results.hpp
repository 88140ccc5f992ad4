#pragma once

#include <optional>

#include "logic/model/example_row.hpp"
#include "night/run/run.hpp"
#include "night/run/series_report.hpp"
#include "night/run/suite_measurer.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

/// A result, with what only the program's own reports need.
struct ShownCheck : CheckResult {
  bool leads = false;     ///< Among its incident's results.
  bool is_quiet = false;  ///< Its night is in a quiet window.
  std::optional<Nature> nature{};
  std::vector<ExampleRow> example_rows{};
  Node metrics{};  ///< Of one of Deequ's rules, by the names that it has for them.
};

/// What one check said of one series, as users get it.
struct SeriesResult {
  const CheckFindings* findings = nullptr;
  ShownCheck result{};
  FailureId failure{};  ///< What it goes by, if it is one.

  std::optional<SeriesReport> report{};
};

/// One for each of the run's timelines. It reads the history that goes with them.
[[nodiscard]] std::vector<SeriesResult> results_of(const Run& run, const Ledger& ledger, const VerifyOptions& options,
                                                   bool with_reports);

}  // namespace tidemark
