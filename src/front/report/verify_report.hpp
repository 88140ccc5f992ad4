#pragma once

#include "front/app/fail_on.hpp"
#include "front/app/verify.hpp"
#include "front/report/output.hpp"

namespace tidemark {

[[nodiscard]] Output verify_output(Verification verification, const VerifyOptions& options, const FailOn& fail_on);

}  // namespace tidemark
