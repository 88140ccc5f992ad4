#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tidemark/error.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

/// Each member is the flag of `tidemark verify` that has its name. An empty one leaves the choice to the suite.
struct VerifyOptions {
  std::string at{};
  std::string repository{};
  std::string source{};
  std::string timezone{};
  Tags tags{};
  Tags labels{};
  std::vector<std::string> only{};
  bool dry_run = false;
  bool examples = true;
  /// By their keys in a suite's `source`, such as {"null_values", {"NA"}}.
  std::map<std::string, std::vector<std::string>> reading_options{};
  std::string memory_limit{};
  std::size_t threads = 0;
  std::optional<std::chrono::milliseconds> timeout{};
  /// Called from another thread during a long scan, with the share done, and with 1 at its end.
  std::function<void(double)> progress{};
  Tags references{};  ///< The name of each further dataset, with its data.
};

/// What one check said of one series.
struct CheckResult {
  std::string suite{};
  std::string name{};
  SeriesKey series{};
  Timestamp time{};
  Status status = Status::pass;
  double value = std::numeric_limits<double>::quiet_NaN();  ///< NaN where there is no number.
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  std::size_t history_points = 0;
  std::string message{};
  std::string next_step{};              ///< The command that accepts a failure, where there is one.
  std::size_t broken_rows = 0;          ///< For a rule about single rows.
  std::vector<std::string> examples{};  ///< Some of those rows. They are never stored or sent.
  std::vector<double> recent_values{};  ///< Oldest first, and ending with `value`.
  std::string local_time{};             ///< `time` for people, in the suite's zone.
  Location where{};                     ///< Of the check, in its suite.
  std::string incident{};               ///< Its id. Empty unless the check warns, fails or is an error.
  bool is_acknowledged = false;
  std::string owner{};
  Tags labels{};  ///< Those of a rule in DQDL.
};

struct VerifyResult {
  Status status = Status::pass;  ///< The worst of the checks.
  Timestamp time{};              ///< That of the first suite's run.
  std::string timezone{};        ///< That of the first suite.
  std::vector<CheckResult> checks{};
  std::vector<std::string> notices{};
  std::vector<Error> errors{};  ///< Sources that could not be read. All their checks have the status `error`.
  bool repository_created = false;
};

/// Runs the suites in the files at `paths`: measures, judges, saves and notifies. Each repository gets all that the
/// run has for it, or nothing. Throws UsageError for a mistake in a suite, and Error for a faulty repository.
[[nodiscard]] VerifyResult verify(const std::vector<std::string>& paths, const VerifyOptions& options = {});

}  // namespace tidemark
