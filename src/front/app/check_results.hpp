#pragma once

#include <optional>

#include "logic/model/example_row.hpp"
#include "night/run/run.hpp"
#include "night/run/series_report.hpp"
#include "night/run/suite_measurer.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

/// What the program knows of a result beyond the public CheckResult.
struct CheckDetails {
  std::string incident{};  ///< Its id. Empty unless it warns, fails or is an error.
  bool leads = false;      ///< Among that incident's results.
  bool is_acknowledged = false;
  std::string owner{};
  std::vector<ExampleRow> example_rows{};
  Node metrics{};  ///< Of one of Deequ's rules, by the names that it has for them.
  Tags labels{};
};

/// What one check said of one series, as users get it.
struct SeriesResult {
  const CheckFindings* findings = nullptr;
  CheckResult result{};
  FailureId failure{};  ///< What it goes by, if it is one.
  CheckDetails details{};
  std::optional<SeriesReport> report{};
};

/// One for each of the run's timelines. It reads the history that goes with them.
[[nodiscard]] std::vector<SeriesResult> results_of(const Run& run, const Ledger& ledger, const VerifyOptions& options,
                                                   bool with_reports);

}  // namespace tidemark
