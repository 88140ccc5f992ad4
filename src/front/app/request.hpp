#pragma once

#include "night/run/run_request.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

[[nodiscard]] RunRequest request_of(const VerifyOptions& options, Notify notify = Notify::ignored);

}  // namespace tidemark
