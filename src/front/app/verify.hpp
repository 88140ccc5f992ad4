#pragma once

#include "front/app/check_results.hpp"
#include "front/app/incidents.hpp"
#include "front/app/overview.hpp"
#include "measure/rows/row_files.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

struct SuiteRun {
  std::string suite;
  std::string file;
  Tags tags;
};

/// All that the public VerifyResult is made from, and what only the program's reports need.
struct Verification {
  Status status = Status::pass;
  Timestamp time{};
  std::vector<ShownCheck> checks{};
  Names notices{};
  std::vector<Error> errors{};
  bool repository_created = false;
  bool has_error = false;                  ///< Outside any quiet window.
  std::vector<ShownIncident> incidents{};  ///< Those in which the run found failures, the most urgent first.
  std::vector<ShownIncident> resolved{};   ///< Those that it ended.
  Overview overview{};                     ///< Without the incidents. It has reports where they were asked for.
  std::vector<SuiteRun> runs{};
  std::optional<RowCounts> rows{};  ///< Where they were handed over.
  Names inputs{};                   ///< The data that the suites read.
};

/// What a run is to make beside its verdicts.
struct Products {
  bool with_reports = false;
  RowFiles rows{};
};

/// As the public `verify`, at the time `now`.
[[nodiscard]] Verification verify_suites(const Names& paths, const VerifyOptions& options, Timestamp now,
                                         const Products& products);

/// The SQL that a command would run.
struct Statements {
  Names sql{};
  Names notices{};
};
[[nodiscard]] Statements explain_suites(const Names& paths, const VerifyOptions& options, Timestamp now);

}  // namespace tidemark
