#pragma once

#include "front/app/context.hpp"
#include "front/app/verify.hpp"
#include "measure/analyzer/measure.hpp"

namespace tidemark {

struct AnalyzeOptions {
  std::string data{};
  Names metrics{};
  Names by{};
  Tags references{};
  std::string at{};
  std::string timezone{};
  DataOptions reading{};
};

struct Analysis {
  std::vector<Request> requests{};
  std::vector<Measured> results{};  ///< One for each request.
  Names notices{};
};

[[nodiscard]] Analysis analyze(const AnalyzeOptions& options, Timestamp now);
[[nodiscard]] Statements explain_analysis(const AnalyzeOptions& options, Timestamp now);

}  // namespace tidemark
