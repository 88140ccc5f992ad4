#pragma once

#include "front/app/context.hpp"
#include "front/app/overview.hpp"
#include "night/run/suite_measurer.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

struct BacktestOptions {
  VerifyOptions run{};  ///< Its repository, time zone, tags and `only`.
  RangeOptions range{};
  bool with_reports = false;
};

/// What a check would have said of one series, night by night.
struct Replayed {
  std::string suite;
  std::string check;
  std::string metric;
  Timeline timeline;
};

struct Backtest {
  std::string suite{};
  std::vector<Replayed> replays{};
  Overview overview{};  ///< Only its zone, unless reports were asked for.
  Names notices{};
};

/// Judges every stored point in the range by the points before it, just as its own run would have. Stores nothing.
/// Throws Error if no check has any.
[[nodiscard]] Backtest backtest(const std::string& path, const BacktestOptions& options, Timestamp now);

}  // namespace tidemark
