#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analyzer/measure.hpp"
#include "repository/store.hpp"
#include "suite/suite.hpp"

namespace tidemark {

// Phrases by which a stored verdict is known again. So they are part of the stored format, and must not be reworded.
constexpr const char* k_no_value_lead = "no value: ";
constexpr const char* k_learning_ended = "; max_learning ended on ";

struct RunTime {
  Timestamp time{};     ///< What the run is stored under: lagged, and cut to its period.
  Timestamp clock{};    ///< As given. Ages count from here.
  Timestamp until{};    ///< The newest stored point that belongs to the run.
  Timestamp covered{};  ///< The end of the time that the run's data speaks for.
};

/// `at` is the text of --at, or empty. Throws UsageError.
[[nodiscard]] RunTime run_time(const Suite& suite, const std::string& at, Timestamp now);
[[nodiscard]] MeasureOptions measure_options(const Suite& suite, const RunTime& run);

/// Where one check is judged. Judging only reads the store, so a dry run and a replay take the same path as a night.
struct CheckContext {
  Store& store;
  const Suite& suite;
  const Check& check;
  RunTime run;
};

struct Candidate {
  Timestamp time;
  Measurement measurement;
};

/// One series, with the values that are to be judged.
struct SeriesInput {
  Tags tags{};
  std::optional<SeriesId> id{};         ///< Nothing for a series that is not stored yet.
  std::vector<Candidate> candidates{};  ///< Oldest first, and at least one.
  std::size_t already_judged = 0;       ///< So many of them are there only as context for a join or a gap.
  Node cursor{};                        ///< What the check's previous run left.
  std::string overdue{};                ///< Why the series fails for want of new data, if it does.
};

/// What a test says of a series at one time.
struct Finding {
  Timestamp time{};
  Status status = Status::pass;  ///< A failure is `fail`, whatever the check's level.
  double value = k_no_value;
  double lower = -k_infinity;
  double upper = k_infinity;
  double expected = k_no_value;
  std::size_t history_points = 0;
  std::size_t broken_rows = 0;
  std::string message{};
  Restraint restraint{};
  bool anomalous = false;     ///< History made it fail, so a mark can accept it.
  bool missing = false;       ///< There was nothing to judge, which no join may outvote.
  bool context_only = false;  ///< An earlier run has reported it.
};

struct Timeline {
  Tags tags{};
  std::vector<Finding> findings{};  ///< Oldest first, and at least one.
  Node cursor{};                    ///< For the next run. Null if it needs none.

  /// Of equals the newest. That a check was learning earlier in the range is no news once it has learnt.
  [[nodiscard]] const Finding& worst() const;
};

}  // namespace tidemark
