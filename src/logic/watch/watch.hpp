#pragma once

#include "logic/watch/habits.hpp"
#include "logic/watch/signal.hpp"
#include "logic/watch/watch_rule.hpp"

namespace tidemark {

/// How much of a night a watch could judge.
enum class Sight {
  all,
  no_rows,  ///< There are none where there should be, so nothing is known of columns and keys.
  rest      ///< There are none, as is usual on such a day. Nothing is known at all.
};

struct WatchVerdict {
  std::vector<Signal> out{};  ///< The worst first.
  std::size_t signals = 0;    ///< That were judged by history.
  std::size_t nights = 0;     ///< Of that history.
  Names learning{};           ///< The columns that have too little of it.
  Sight sight = Sight::all;
  std::vector<Signal> settled{};  ///< Those that would be out, had their shifts not become the new normal tonight.
  // For the night's record.
  std::map<Topic, Fault> faults{};
  std::vector<Change> changes{};
  std::vector<TextId> retired_rules{};
};

/// What a watch knows before it sees a night.
struct Hindsight {
  const WatchRule& rule;
  const Schedule& schedule;
  std::span<const WatchedNight* const> earlier;  ///< Oldest first.
  const WatchMarks& marks;

  [[nodiscard]] Lessons lessons_for(Timestamp tonight) const;
};

/// A pure function of tonight and of what is strictly earlier.
[[nodiscard]] WatchVerdict judge_night(const Hindsight& hindsight, const WatchedNight& night);

}  // namespace tidemark
