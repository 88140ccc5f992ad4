#pragma once

#include "base/setting.hpp"

namespace tidemark {

/// What a suite says under `watch`.
struct WatchRule {
  Names columns{"*"};  ///< Names or globs, as is `exclude`.
  Names exclude{};
  Names key{};
  Names by{};
  double budget = 0.01;  ///< The chance of a false failure in one night that it aims at.
  bool settles = true;
  std::vector<Timestamp> accepted{};  ///< Nights whose changes were meant.
  bool is_one_of_many = false;        ///< Among many tables, some never change, and some have no rows.

  bool changes_in_place = false;  ///< The suite says that its rows are updated, or rebuilt from other tables.

  /// Reads `true` or a mapping. Throws UsageError.
  [[nodiscard]] static WatchRule parse(const Setting& setting, const Zone& zone);
  /// Without regard to case.
  [[nodiscard]] bool watches(const std::string& column) const;
  /// A digest of what it looks at.
  [[nodiscard]] std::string scope() const;
};

/// Whether the name is the pattern, or matches it as a glob, without regard to case.
[[nodiscard]] bool matches_column(const std::string& pattern, const std::string& name);

}  // namespace tidemark
