#pragma once

#include "front/app/verify.hpp"

namespace tidemark {

/// For a terminal: the incidents, each with its checks, then the other checks, and a last line that sums up.
[[nodiscard]] std::string verify_text(const Verification& verification, const VerifyOptions& options, bool colour);

}  // namespace tidemark
