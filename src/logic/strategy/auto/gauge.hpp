#pragma once

#include <algorithm>
#include <vector>

#include <array>
#include "logic/strategy/auto/options.hpp"
#include "logic/strategy/auto/tuning.hpp"

namespace tidemark {

/// A mean that forgets. While it has seen fewer values than its memory, it is their plain mean.
class RunningMean {
 public:
  explicit RunningMean(double memory) : memory_{memory} {}

  void add(double value) {
    mean_ += next_weight() * (value - mean_);
    count_ += 1;
  }
  [[nodiscard]] double value() const { return mean_; }
  [[nodiscard]] double count() const { return count_; }
  [[nodiscard]] double next_weight() const { return 1 / std::min(count_ + 1, memory_); }

 private:
  double memory_;
  double mean_ = 0;
  double count_ = 0;
};

/// A stretch of a dense series that is long enough to hold one incident.
class Spell {
 public:
  void add(Timestamp time) {
    if (points_ == 0) first_ = time;
    last_ = time;
    points_ += 1;
  }
  [[nodiscard]] double points() const { return points_; }
  [[nodiscard]] bool is_over() const { return points_ >= tuning::k_spell_points || last_ - first_ >= 3 * k_day; }

 private:
  Timestamp first_{};
  Timestamp last_{};
  double points_ = 0;
};

/// Learns how far a signal strays, from its own past peaks. It watches the signal's mean over a horizon of so many
/// points, so that a long horizon sees a small change that lasts.
class Gauge {
 public:
  /// A distance to each side.
  struct Reach {
    double below = 0;
    double above = 0;
  };

  explicit Gauge(double horizon) : horizon_{horizon}, smooth_{horizon}, calm_{horizon} {}

  /// The values of the signal that are no news, if one comes next. It is unbounded until enough is learnt.
  /// `floor` is how far the signal may stray, however calm it has been.
  [[nodiscard]] Span usual(Reach floor, double widening) const;
  /// The middle of the signal's past.
  [[nodiscard]] double centre() const { return centre_.value(); }
  /// What the signal has fallen below in one spell at most. Minus infinity until that is known.
  [[nodiscard]] double low_mark() const { return -below_.second_highest(); }
  /// How far the signal has shown that it strays to each side.
  [[nodiscard]] Reach habit() const { return {below_.habit(-centre()), above_.habit(centre())}; }

  /// `calmed` is the signal but for a spike.
  void follow(double signal, double calmed) {
    smooth_.add(signal);
    calm_.add(calmed);
  }
  /// Follows the signal, and learns from it.
  void learn(Point signal, double calmed, Reach floor, double widening);

 private:
  /// The highest peaks on one side. Each spell of time gives one, so that one incident is no habit.
  class Peaks {
   public:
    void see(double height) { open_ = std::max(open_, height); }
    void close_spell(Timestamp time, double count);
    /// How far above `centre` the signal has shown that it goes.
    [[nodiscard]] double habit(double centre) const;
    [[nodiscard]] double second_highest() const {
      if (highest_.size() < 2) return k_infinity;
      return highest_[1].height;
    }

   private:
    struct Peak {
      double height;
      Timestamp time;
      double count;  ///< Of the points before it.
    };
    std::vector<Peak> highest_;  // Highest first.
    double open_ = -k_infinity;  // Of the present spell, which does not yet count: an incident must not excuse itself.
  };

  double horizon_;
  RunningMean smooth_;  // What it learns from.
  RunningMean calm_;    // What it judges by: the same without spikes.
  RunningMean centre_{tuning::k_long_memory};
  RunningMean spread_{tuning::k_long_memory};
  Peaks above_;
  Peaks below_;  // Of the negated signal.
  Spell spell_;
  bool spell_has_news_ = false;
};

/// One signal's gauges for single points, and for a short and a long horizon.
class Gauges {
 public:
  [[nodiscard]] Span usual(Gauge::Reach floor, double widening) const;
  [[nodiscard]] const Gauge& of_points() const { return of_points_; }
  void follow(double signal, Gauge::Reach floor, double widening);
  void learn(Point signal, Gauge::Reach floor, double widening);

 private:
  [[nodiscard]] double without_spike(double signal, Gauge::Reach floor, double widening);

  Gauge of_points_{1};
  std::array<Gauge, 2> of_means_{Gauge{tuning::k_short_horizon}, Gauge{tuning::k_long_horizon}};
  int points_out_ = 0;  // In a row.
};

}  // namespace tidemark
