#pragma once

#include "front/app/compare.hpp"
#include "front/report/output.hpp"

namespace tidemark {

[[nodiscard]] Output compare_output(const ComparedDatasets& compared);

}  // namespace tidemark
