#pragma once

#include <optional>
#include <set>
#include <span>

#include "base/setting.hpp"
#include "logic/watch/lessons.hpp"
#include "logic/watch/signal.hpp"

namespace tidemark {

/// What a suite says under `watch`.
struct WatchRule {
  Names columns{"*"};  ///< Names or globs, as is `exclude`.
  Names exclude{};
  Names key{};
  Names by{};
  double budget = 0.01;          ///< The chance of a false failure in one night that it aims at.
  bool may_stand_still = false;  ///< The table is one of many, among which some never change.

  /// Reads `true` or a mapping. Throws UsageError.
  [[nodiscard]] static WatchRule parse(const Setting& setting);
  /// Without regard to case.
  [[nodiscard]] bool watches(const std::string& column) const;
  /// A digest of what it looks at.
  [[nodiscard]] std::string scope() const;
};

/// Whether the name is the pattern, or matches it as a glob, without regard to case.
[[nodiscard]] bool matches_column(const std::string& pattern, const std::string& name);

/// How a watch's nights follow each other.
struct Schedule {
  Zone zone{};
  std::optional<Duration> every{};

  /// Hours are compared with the same hour of earlier days, which spares learning the course of a day.
  [[nodiscard]] bool is_within_days() const { return every && every->nominal() < k_day; }
  [[nodiscard]] When when(Timestamp time) const;
  /// How many periods reach back as far as a watch remembers.
  [[nodiscard]] std::size_t periods_remembered() const;
  [[nodiscard]] bool is_comparable(Timestamp earlier, Timestamp tonight) const;
};

struct WatchVerdict {
  std::vector<Signal> out{};  ///< The worst first.
  std::size_t signals = 0;    ///< That were judged by history.
  std::size_t nights = 0;     ///< Of that history.
  bool saw_columns = true;    ///< Without rows, it can say nothing of them or of the keys.
  std::set<Topic> faults{};   ///< What later nights are not to learn from this one.
};

/// A pure function of tonight and of `earlier`, which is oldest first.
[[nodiscard]] WatchVerdict judge_night(const WatchRule& rule, const Schedule& schedule, const WatchedNight& night,
                                       std::span<const WatchedNight* const> earlier, std::span<const WatchMark> marks);

}  // namespace tidemark
