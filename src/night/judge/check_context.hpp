#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/suite/suite.hpp"
#include "history/ledger/ledger.hpp"
#include "logic/model/aspect.hpp"
#include "logic/watch/signal_kinds.hpp"
#include "measure/analyzer/measure.hpp"

namespace tidemark {

struct RunTime {
  Timestamp time{};       ///< What the run is stored under: lagged, and cut to its period.
  Timestamp clock{};      ///< As given. Ages count from here.
  Timestamp until{};      ///< The newest stored point that belongs to the run.
  Timestamp covered{};    ///< The end of the time that the run's data speaks for.
  bool is_given = false;  ///< By --at.
};

/// `at` is the text of --at, or empty. Throws UsageError.
[[nodiscard]] RunTime run_time(const Suite& suite, const std::string& at, Timestamp now);
[[nodiscard]] MeasureOptions measure_options(const Suite& suite, const RunTime& run);

/// Where one check is judged. Judging only reads, so a replay takes the same path as a night.
struct CheckContext {
  const Ledger& ledger;
  const Suite& suite;
  const Check& check;
  RunTime run;

  [[nodiscard]] StoreReader& rows() const { return ledger.rows(); }
};

struct Candidate {
  Timestamp time;
  Measurement measurement;
};

/// One series, with the values that are to be judged. It has at least one candidate or absence.
struct SeriesInput {
  Tags tags{};
  std::optional<SeriesId> id{};         ///< Nothing for a series that is not stored yet.
  std::vector<Candidate> candidates{};  ///< Oldest first.
  std::size_t already_judged = 0;       ///< So many of them are there only as context for a join or a gap.
  Progress progress{};                  ///< What the check's previous run left.
  std::vector<Finding> absences{};      ///< Failures at the times when there was nothing to judge, oldest first.
};

[[nodiscard]] StoredVerdict verdict_of(const Check& check, const Finding& finding);

/// What a watch's signal has beside its finding.
struct SignalFacts {
  Metric metric{};
  Aspect aspect = Aspect::values;
  double score = 0;
  bool is_of_key = false;
  std::vector<Point> trace{};    ///< What it was judged by, for a chart. It may be rescaled, and is never stored.
  std::uint32_t which_rows = 0;  ///< As Failure has it, as is the next.
  Tags part{};
};

struct Timeline {
  Tags tags{};
  std::vector<Finding> findings{};  ///< Oldest first, and at least one.
  Progress progress{};              ///< For the next run.
  std::optional<SignalFacts> signal{};

  /// Of equals the newest. That a check was learning earlier in the range is no news once it has learnt.
  [[nodiscard]] const Finding& worst() const;
};

[[nodiscard]] inline const Metric& metric_of(const Check& check, const Timeline& timeline) {
  return timeline.signal ? timeline.signal->metric : check.metric();
}

/// As results have it.
[[nodiscard]] inline std::string name_of(const Check& check, const Timeline& timeline) {
  return timeline.signal ? check.name + ": " + timeline.signal->metric.text() : check.name;
}

}  // namespace tidemark
