#pragma once

#include "app/profile.hpp"
#include "report/output.hpp"

namespace tidemark {

[[nodiscard]] Output profile_output(const Profiled& profiled);

}  // namespace tidemark
