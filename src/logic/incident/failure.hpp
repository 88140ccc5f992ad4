#pragma once

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "base/message.hpp"
#include "logic/model/aspect.hpp"
#include "logic/model/bounds.hpp"
#include "logic/model/check_id.hpp"
#include "logic/model/finding.hpp"
#include "logic/model/reason.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {

/// What makes a failure the same one on another night.
struct FailureId {
  CheckId check{};
  std::string metric{};
  Tags tags{};
  bool is_error = false;  ///< A check that cannot be evaluated is in other trouble than one that fails.

  bool operator==(const FailureId&) const = default;
  [[nodiscard]] bool operator<(const FailureId& other) const {
    return std::tie(check, metric, tags, is_error) < std::tie(other.check, other.metric, other.tags, other.is_error);
  }
};

/// What one check found wrong with one series: a warning, a failure or an error.
struct Failure : Finding {
  FailureId id{};
  std::string name{};  ///< The check's, as results have it.
  Timestamp since{};
  Timestamp seen{};      ///< By the clock of the run that found it so, from which ages count.
  Tags segment{};        ///< The series' tags beyond the suite's.
  std::string filter{};  ///< Its metric's `where`, which picks rows as a segment does.
  Aspect aspect = Aspect::values;
  /// Set for a watch's signal, which is one of many views of its column, and not a rule that anyone asked for.
  std::optional<double> signal_score{};
  bool is_of_key = false;  ///< The segment is one key of a watch.
  std::string owner{};
  std::string description{};
  bool has_returned = false;     ///< The series passed at an earlier point of the same run. It is not stored.
  std::uint32_t which_rows = 0;  ///< A digest of the rows that break a learnt rule, or 0. It is not stored either.

  Tags part{};  ///< As a watch's signal has it. Nor is this stored.

  [[nodiscard]] bool is_error() const { return id.is_error; }
  [[nodiscard]] bool is_signal() const { return signal_score.has_value(); }
  [[nodiscard]] bool is_about_rows() const { return aspect == Aspect::rows || aspect == Aspect::repeated_rows; }

  /// Whether it is what its check found before. A series that falls silent is not, nor is a change in another column.
  [[nodiscard]] bool goes_on_from(const Failure& before) const {
    const auto was_named = [&](const std::string& column) { return is_one_of(column, before.columns); };
    return !has_returned && is_absence(reason) == is_absence(before.reason) &&
           (aspect != Aspect::structure || std::ranges::all_of(columns, was_named));
  }
};

using Failures = std::vector<Failure>;

}  // namespace tidemark
