#pragma once

#include "run/series_report.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

/// As `verify`. If `reports` is given, it gets one for each result whose source could be read.
[[nodiscard]] VerifyResult run_suites(const Names& paths, const VerifyOptions& options,
                                      std::vector<SeriesReport>* reports);

}  // namespace tidemark
