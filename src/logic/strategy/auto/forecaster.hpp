#pragma once

#include <optional>
#include <utility>

#include "logic/strategy/auto/dense.hpp"

namespace tidemark {

/// Says which points of a growing history are new to its owner.
class Bookmark {
 public:
  /// Whether what was read so far is no longer the start of `history`. It then starts again.
  [[nodiscard]] bool is_lost_in(Points history);
  [[nodiscard]] Points take_new(Points history) { return history.subspan(std::exchange(read_, history.size())); }

 private:
  std::optional<Timestamp> first_;
  std::size_t read_ = 0;
};

/// Gives the range in which a value is normal, by the model that suits the pace of its series.
class Forecaster {
 public:
  explicit Forecaster(const AutoOptions& options) : options_{options} {}

  /// `history` is as for Replay::judge, and `step` the usual time between its points.
  [[nodiscard]] Judgement judge(Points history, Millis step, Point candidate);
  void forget() { bookmark_ = {}; }

 private:
  const AutoOptions& options_;
  Bookmark bookmark_;
  std::optional<DenseModel> dense_;
};

}  // namespace tidemark
