#pragma once

#include "front/app/profile.hpp"
#include "front/report/output.hpp"

namespace tidemark {

[[nodiscard]] Output profile_output(const Profiled& profiled);

}  // namespace tidemark
