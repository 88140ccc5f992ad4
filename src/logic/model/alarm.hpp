#pragma once

#include <limits>
#include <optional>

#include "base/time.hpp"
#include "tidemark/rule.hpp"

namespace tidemark {

/// What holds back an event while a test goes on failing. It never changes whether the test fails.
struct Restraint {
  int max_step = std::numeric_limits<int>::max();
  /// The default reminds of a lasting failure about once a night, whenever in the night the job runs.
  Millis min_interval = std::chrono::hours{20};
  /// The oldest value behind this failure. It repeats an alarm only if all of them are newer than the last event.
  Timestamp evidence_from = Timestamp::max();
  bool silenced = false;
};

/// Turns a test's results into events. Its whole state is the last event, so stored events carry it from run to run.
class Alarm {
 public:
  void resume_from(const Event& last) { last_ = last; }
  [[nodiscard]] std::optional<Event> observe(Timestamp time, bool failing, const Restraint& restraint = {});

 private:
  Event last_{.time = Timestamp::min(), .problem = false};
};

}  // namespace tidemark
