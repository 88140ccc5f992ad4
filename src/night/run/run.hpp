#pragma once

#include <functional>
#include <map>
#include <optional>

#include "measure/analyzer/incremental.hpp"
#include "measure/profiler/profiler.hpp"
#include "night/judge/checking.hpp"
#include "night/judge/pattern_counts.hpp"
#include "night/judge/watching.hpp"
#include "night/run/alarms.hpp"
#include "night/run/run_incidents.hpp"

namespace tidemark {

struct Watched {
  std::optional<Error> error{};  ///< Why the watch has no profiles.
  Profiles profiles{};
};

/// What reading a suite's data gave.
struct Measurements {
  std::optional<Error> unreadable{};  ///< Why the source could not be read. There is then nothing else.
  bool is_absent = false;             ///< That is since the night's files are not there.
  std::map<const Leaf*, Measured> values{};
  std::map<const ReportedMetric*, Measured> reported{};
  std::map<const Check*, Watched> watches{};
  std::map<const Check*, SegmentExamples> matches{};  ///< Of patterns.
  FileStates files{};                                 ///< Those that have changed.
  Names columns{};                                    ///< Of the table, if it was opened.
};

/// What one check said of each of its series.
struct CheckFindings {
  const Check* check = nullptr;
  CheckOutcome outcome{};
  SegmentExamples matches{};
  std::map<Tags, Node> reported{};  ///< For each series, the values of the check's `reported` by their names.
};

/// One metric's values tonight. A series without a point has no value.
struct MeasuredFamily {
  SeriesFamily family{};
  std::vector<SeriesPoints> series{};
};

/// What a run has for the repository, beside its findings and their cursors.
struct Changes {
  std::vector<MeasuredFamily> points{};
  std::vector<WatchChanges> watches{};
  std::vector<PatternCursor> pattern_cursors{};
  FileStates files{};
  Tags labels{};
};

/// One suite at one time. It is a value, so that each stage can see every series, and none has stored anything yet.
/// It refers to its suite, which must outlive it.
struct Run {
  const Suite* suite = nullptr;
  RunTime time{};
  std::optional<Error> unreadable{};
  bool is_day_off = false;              ///< No file has come, and none was due. There is nothing to judge or to store.
  std::vector<CheckFindings> checks{};  ///< In the suite's order.
  Changes changes{};
  Names columns{};  ///< As Measurements has them.
  RunIncidents incidents{};

  [[nodiscard]] bool is_quiet() const { return suite->quiet_at(time.time) != nullptr; }
};

/// The checks of a suite that --only leaves.
struct Selection {
  const Suite& suite;
  std::vector<const Check*> checks{};
};

// The stages of a run, in order, after `adopt_history`. Each is in a file of its name.

/// Judges each check alone. Patterns over stored points need the `engine`.
[[nodiscard]] Run judge_run(const Selection& selection, const Measurements& measurements, const Ledger& ledger,
                            RunTime time, const std::function<Engine&()>& engine);
/// Lets the findings of different checks and series bear on each other.
[[nodiscard]] Run weigh(Run run);
/// Sorts its failures into incidents, and silences those that are acknowledged.
[[nodiscard]] Run find_incidents(Run run, const Ledger& ledger);

/// Links the new incidents of one source's tables to their causes.
void trace_across_tables(std::span<Run* const> runs);

/// Stores the run in place of any earlier one at its time, and returns its new events. Throws UsageError if another
/// suite measures one of its series.
[[nodiscard]] std::vector<RaisedEvent> commit(const Run& run, Ledger& ledger);

}  // namespace tidemark
