#pragma once

#include "report/output.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

[[nodiscard]] Output verify_output(VerifyResult result, const VerifyOptions& options);

}  // namespace tidemark
