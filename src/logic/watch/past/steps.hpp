#pragma once

#include "logic/watch/lessons.hpp"

namespace tidemark {

// What is counted over all of a table stays from night to night. So it is judged by its steps: from the last night
// that will do as a starting point to tonight, against the earlier steps from one such night to the next.

/// The night must have one.
[[nodiscard]] DatedLookBack look_back_of(const DatedNight& dated);

/// Oldest first: the nights that were sound in the topic, that have become its new normal, or that were called fine.
[[nodiscard]] std::vector<const DatedNight*> starting_points(const Lessons& lessons, const Topic& topic);

/// At least 1: for how many periods the table has changed from one night's measuring to the other's.
[[nodiscard]] double periods_between(const DatedNight& before, const DatedNight& after);

/// The largest of some steps, where a step that was a fault counts only once it has come twice.
class StepHabit {
 public:
  StepHabit(const Lessons& lessons, Topic topic) : lessons_{lessons}, topic_{std::move(topic)} {}

  /// Oldest first. `amount` is all that happened from one night to the other.
  void add(const DatedNight& before, const DatedNight& after, double amount);
  /// For one period.
  [[nodiscard]] double most() const { return std::max({most_sound_, second_most_, just_accepted_}); }

 private:
  const Lessons& lessons_;
  Topic topic_;
  double most_ = 0;
  double second_most_ = 0;
  double most_sound_ = 0;
  double just_accepted_ = 0;  // It may be the first night of a habit.
};

}  // namespace tidemark
