#pragma once

#include "logic/watch/rule_signals.hpp"
#include "logic/watch/watch.hpp"

namespace tidemark {

/// What a watch has learnt of its table, for people.
struct Learnt {
  /// A new normal.
  struct Turn {
    Timestamp since{};
    std::string column{};  ///< Empty for the rows, the keys, or all of the table.
    Tags segment{};
    bool is_of_key = false;
    std::string signal{};            ///< Empty if it was accepted.
    std::optional<Nature> nature{};  ///< Nothing if it was accepted.
  };

  std::size_t nights = 0;
  TableKind kind = TableKind::periodic;
  Names key{};
  double least_rows = 0;  ///< Of a night or, where the table grows, of what it gains in one.
  double most_rows = 0;
  std::set<int> weekdays_without_file{};
  std::set<int> weekdays_without_rows{};
  std::set<int> weekdays_without_change{};
  std::size_t longest_standstill = 0;  ///< In periods.
  bool peaks_each_month = false;
  std::vector<StandingRule> rules{};
  std::vector<Turn> turns{};  ///< Oldest first.
};

[[nodiscard]] Learnt what_was_learnt(const Hindsight& hindsight, Timestamp before);

}  // namespace tidemark
