#pragma once

#include "app/check_results.hpp"
#include "app/incidents.hpp"
#include "app/overview.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

struct SuiteRun {
  std::string suite;
  std::string file;
  Tags tags;
};

struct Verification {
  VerifyResult result{};
  std::vector<CheckDetails> details{};     ///< One for each of the result's checks.
  std::vector<ShownIncident> incidents{};  ///< Those in which the run found failures, the most urgent first.
  std::vector<ShownIncident> resolved{};   ///< Those that it ended.
  Overview overview{};                     ///< Without the incidents. It has reports where they were asked for.
  std::vector<SuiteRun> runs{};
  Names inputs{};  ///< The data that the suites read.
};

/// As the public `verify`, at the time `now`.
[[nodiscard]] Verification verify_suites(const Names& paths, const VerifyOptions& options, Timestamp now,
                                         bool with_reports);

/// The SQL that a command would run.
struct Statements {
  Names sql{};
  Names notices{};
};
[[nodiscard]] Statements explain_suites(const Names& paths, const VerifyOptions& options, Timestamp now);

}  // namespace tidemark
