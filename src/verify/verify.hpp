#pragma once

#include "tidemark/verify.hpp"
#include "verify/tracks.hpp"

namespace tidemark {

/// As `verify`. If `tracks` is given, it gets one for each result whose source could be read.
[[nodiscard]] VerifyResult run_suites(const Names& paths, const VerifyOptions& options, std::vector<Track>* tracks);

}  // namespace tidemark
