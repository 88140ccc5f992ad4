#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tidemark/series.hpp"

namespace tidemark {

/// A new series is neither a pass nor an error.
enum class Outcome { normal, anomalous, too_little_history };

/// The bounds are in the metric's own units, and infinite on an open side.
struct Verdict {
  Outcome outcome = Outcome::too_little_history;
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  double expected = std::numeric_limits<double>::quiet_NaN();  ///< The likeliest value, if the strategy has one.
};

class Detector;

/// Judges values by their history. It keeps no state, so one object may serve many series and threads.
/// Every series given to it has finite values and is ordered by time.
class Strategy {
 public:
  /// Takes what a suite takes under `anomaly`: `batch_normal`, or `{type: absolute_change, max_rate_increase: 5}`.
  /// Throws UsageError.
  explicit Strategy(const std::string& spec, const std::string& time_zone = "UTC");

  /// `history` ends before `candidate`.
  [[nodiscard]] Verdict judge(std::span<const Point> history, Point candidate) const;
  /// One verdict for each point in [begin, end), with the whole series as context.
  [[nodiscard]] std::vector<Verdict> detect(std::span<const Point> series, std::size_t begin, std::size_t end) const;

 private:
  std::shared_ptr<const Detector> detector_;
};

}  // namespace tidemark
