#pragma once

#include "app/compare.hpp"
#include "report/output.hpp"

namespace tidemark {

[[nodiscard]] Output compare_output(const ComparedDatasets& compared);

}  // namespace tidemark
