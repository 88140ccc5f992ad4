#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>

#include "base/message.hpp"
#include "base/setting.hpp"

namespace tidemark {

/// Fails when a column's values are spread differently from how they were in earlier runs.
struct DriftRule {
  /// Where not given, 0.1, or more for a column whose earlier runs differ that much among themselves.
  std::optional<double> threshold{};

  struct Drift {
    /// The share of rows that would have to move: the total variation distance for categories, and the greatest gap
    /// between the cumulative shares for numbers. From 0 to 1.
    double distance = 0;
    double limit = 0;  ///< Never less than chance explains at these numbers of rows.
    Message moved{};
  };
  /// Takes values of the metric `distribution`. `earlier` is not empty. `shared` are the labels that may be stored.
  [[nodiscard]] Drift compare(std::span<const Node> earlier, const Node& current,
                              const std::set<std::string>& shared = {}) const;
};

}  // namespace tidemark
