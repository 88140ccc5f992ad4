#pragma once

#include "night/run/run.hpp"

namespace tidemark {

[[nodiscard]] FailureId failure_id(const Check& check, const Timeline& timeline, Status status);

/// One for each timeline whose worst finding warns, fails or is an error.
[[nodiscard]] Failures failures_of(const Run& run);

}  // namespace tidemark
