#pragma once

#include "logic/strategy/robust.hpp"

namespace tidemark {

/// The scale on which a metric's noise is about even, whatever its level. It keeps the order of values.
class Scale {
 public:
  /// `candidate` only tells a share from a count, where the history is all zeros or ones.
  Scale(const Values& all, double candidate);

  [[nodiscard]] double to(double value) const;
  [[nodiscard]] double from(double scaled) const;
  /// A verdict's range in the metric's units, without what the metric cannot be: half a row, or a share above 1.
  [[nodiscard]] std::pair<double, double> range(double lower, double upper, double candidate) const;
  /// The noise that is assumed however calm the history is, so that one stray row is no anomaly.
  [[nodiscard]] double least_noise() const { return least_noise_; }
  /// Whether the value is as good as nothing at all. Such a value never becomes the new level.
  [[nodiscard]] bool is_void(double scaled) const { return shape_ == Shape::log && scaled <= std::log(unit_); }
  /// For small counts, whose band may reach down to 0 although they themselves keep well above it.
  [[nodiscard]] bool is_never_empty() const { return is_never_empty_; }

 private:
  enum class Shape { linear, log, root, missing_share };
  Shape shape_ = Shape::linear;
  double unit_ = 0;  // For `log` the least value that it tells from 0; for `root` what is added first.
  double least_noise_ = 0;
  bool whole_ = false;
  bool is_never_empty_ = false;
};

}  // namespace tidemark
