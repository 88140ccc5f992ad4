#pragma once

#include "front/app/context.hpp"
#include "measure/rows/compare.hpp"

namespace tidemark {

struct CompareOptions {
  std::string left{};
  std::string right{};
  Names key{};
  Names excluded{};
  std::vector<ColumnTolerance> tolerances{};
  std::string different_rows{};
  bool examples = true;
  Tags left_reading{};  ///< Reading options for one side, by their keys in a suite.
  Tags right_reading{};
  std::string timezone{};
  DataOptions reading{};
};

struct ComparedDatasets {
  std::string left_name{};
  std::string right_name{};
  Differences differences{};
  Names notices{};
};

[[nodiscard]] ComparedDatasets compare(const CompareOptions& options);

}  // namespace tidemark
