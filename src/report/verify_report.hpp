#pragma once

#include "app/verify.hpp"
#include "report/output.hpp"

namespace tidemark {

/// `fail_on` is the least status that exits 1, or nothing for never.
[[nodiscard]] Output verify_output(Verification verification, const VerifyOptions& options,
                                   std::optional<Status> fail_on);

}  // namespace tidemark
