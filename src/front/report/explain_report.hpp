#pragma once

#include "front/app/explain.hpp"
#include "front/report/output.hpp"

namespace tidemark {

[[nodiscard]] Output explain_output(const std::vector<ExplainedWatch>& watches);

}  // namespace tidemark
