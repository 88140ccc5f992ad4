#pragma once

#include <array>
#include <functional>

#include "logic/model/finding.hpp"
#include "logic/watch/profile.hpp"
#include "logic/watch/surprise.hpp"

namespace tidemark {

/// Each has its own part of the budget, so that thousands of keys do not blind the watch to the row count.
/// The signals of the `past` have fixed leeways instead.
enum class Family { table, columns, parts, rules, past };

/// One thing that a watch found odd.
struct Signal {
  SignalKind kind;
  Topic topic{};
  /// Its columns are spelt as the table has them, and its bounds are those of what is usual. Unless a rule has set its
  /// status or its nature, the budget and the table of signals do.
  Finding finding{};
  Family family = Family::columns;
  Names key_labels{};
  Aspect aspect = Aspect::values;
  double score = 0;
  double error = 0;  ///< As Surprise has it.
  std::vector<Point> past{};
  bool is_step = false;     ///< As Fault has it.
  bool is_level = false;    ///< It has a level, by which the nights of a shift can be seen to agree.
  bool is_suspect = false;  ///< Its kind's gravity holds, by what only its judge can see.
  TextId which_rows = 0;    ///< As RuleTally has it.
  Tags part{};  ///< Of a table that has too few or too many rows: the segment that accounts for that, if one does.

  [[nodiscard]] bool fails() const { return finding.status == Status::fail; }
  [[nodiscard]] bool is_defect() const { return finding.nature == Nature::defect; }
};

/// A signal's readings, with how to put one into words.
struct Trace {
  std::vector<Reading> past{};
  Reading tonight{};
  std::function<std::string(double)> words{};
  bool names_weekday = false;  ///< In its message, where the forecast goes by weekdays.

  bool is_of_events = false;

  /// For a signal of what happened in one night, such as how much of it was new. A break was one such event, and
  /// leaves it on its level.
  void forget_breaks();
};

/// The middle one of the past readings, or 0.
[[nodiscard]] double typical(const Trace& trace);

[[nodiscard]] std::string percent(double share);

/// Counts all of a night's tests, and keeps those that might be out.
class SignalSheet {
 public:
  using Words = std::function<Message(Signal&, const std::string& value, const std::string& usual)>;

  /// How far the signal was off last night, where that fault must not fade away. Otherwise 0.
  using HeldMove = std::function<double(const Signal&)>;

  explicit SignalSheet(HeldMove held_move) : held_move_{std::move(held_move)} {}

  /// `signal` has its kind, topic, columns and family. `words` are asked for only if it is kept, and may amend it.
  void add(Signal signal, const Trace& trace, const Surprise& surprise, const Words& words);
  /// For what a rule decides, without odds.
  void add_decided(Signal signal, Status status, Message message);
  /// It warns, and from tonight its topic has a new normal.
  void add_news(Signal signal, Timestamp tonight, Message message);
  /// For what has a fixed leeway, whether or not it is out.
  void count_test() { ++tests_.at(static_cast<std::size_t>(Family::past)); }
  /// Of a column, as the table spells it.
  void note_learning(const std::string& column) { learning_.push_back(column); }

  [[nodiscard]] std::size_t tests() const;
  [[nodiscard]] const Names& learning() const { return learning_; }
  /// The news, and the returns to an old level.
  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }
  /// Those that are out, the worst first. `budget` is the chance of a false failure that all the tests may have
  /// together.
  [[nodiscard]] std::vector<Signal> weigh(double budget);

 private:
  HeldMove held_move_;
  std::array<std::size_t, 5> tests_{};  // By family.
  std::vector<Signal> kept_;
  std::vector<Change> changes_;
  Names learning_;
};

}  // namespace tidemark
