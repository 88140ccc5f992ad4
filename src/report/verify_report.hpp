#pragma once

#include "app/fail_on.hpp"
#include "app/verify.hpp"
#include "report/output.hpp"

namespace tidemark {

[[nodiscard]] Output verify_output(Verification verification, const VerifyOptions& options, const FailOn& fail_on);

}  // namespace tidemark
