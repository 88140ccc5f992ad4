#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <span>

#include "logic/watch/signals.hpp"

namespace tidemark {

struct ShareOptions {
  std::function<double()> most_score{};  ///< It is asked only of a surprising share.
  const Frequent* subject = nullptr;     ///< The value or the shape whose share it is.
  bool has_vanished = false;             ///< That no row at all has a usual value is worth as much as a defect.
  bool is_event = false;                 ///< As Trace::forget_breaks has it.
};

/// Judges one column's signals, each of which reads a number off the column's profile. One that gives nothing for a
/// night leaves that night out.
class ColumnJudge {
 public:
  using ReadShare = std::function<std::optional<Share>(const ColumnNight&)>;
  using ReadLevel = std::function<std::optional<double>(const ColumnNight&)>;

  ColumnJudge(const WatchContext& context, const Topic& topic, const ColumnNight& tonight,
              std::span<const ColumnNight> past);

  [[nodiscard]] const WatchContext& context() const { return context_; }
  [[nodiscard]] const ColumnNight& tonight() const { return tonight_; }
  [[nodiscard]] const ColumnProfile& column() const { return *tonight_.column; }
  [[nodiscard]] const std::string& name() const { return column().name; }
  [[nodiscard]] std::span<const ColumnNight> past() const { return past_; }
  [[nodiscard]] bool is_of_segment() const { return !topic_.segment.empty(); }

  /// Nothing if tonight has no reading.
  [[nodiscard]] std::optional<Trace> shares(const ReadShare& read) const;
  [[nodiscard]] std::optional<Trace> levels(const ReadLevel& read) const;

  /// Says "email `words` in 40% of its cells, usually 2% to 5%".
  void judge_share(SignalKind kind, const Message& words, Side side, const ReadShare& read,
                   const ShareOptions& options = {}) const;
  /// The same among the rows that were added, where the table is only added to.
  void judge_added_share(SignalKind kind, const Message& words, Side side, const ReadShare& read) const;
  void add(SignalKind kind, const Trace& trace, const Surprise& surprise, const SignalSheet::Words& words) const;
  void fail(SignalKind kind, Reason reason, double value, Message message) const;

  [[nodiscard]] Signal signal(SignalKind kind) const;
  /// Without the history for odds, what no earlier night had fails only if it is in many of the cells.
  [[nodiscard]] static bool is_gross(double count, double of);
  /// The last of `past`, from the column's own newest break on.
  [[nodiscard]] std::span<const ColumnNight> since_own_break() const;

 private:
  const WatchContext& context_;
  const Topic& topic_;
  const ColumnNight& tonight_;
  std::span<const ColumnNight> past_;
  std::vector<Break> breaks_;
  bool is_nightly_value_;
};

[[nodiscard]] inline double logarithm(double value) { return std::log(std::max(value, 1e-300)); }

// The groups of a column's signals, each in a file of its name.
void judge_values(const ColumnJudge& judge);
void judge_numbers(const ColumnJudge& judge);
void judge_text(const ColumnJudge& judge);
void judge_times(const ColumnJudge& judge);

}  // namespace tidemark
