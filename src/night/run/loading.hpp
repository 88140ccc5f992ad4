#pragma once

#include "history/open/history.hpp"
#include "night/run/suite_measurer.hpp"

namespace tidemark {

/// Which tables of a source of many a command is for.
enum class TablesOf {
  tonight,  ///< Those that are there, and those that were and are missed.
  data,     ///< Those that are there.
  history   ///< Those that the repository knows. The source is not asked.
};

struct LoadOptions {
  TablesOf tables = TablesOf::tonight;
  Timestamp now{};
};

/// Loads each file, and throws the mistakes of all of them together. An --only that names no check is one too. A suite
/// of many tables comes as one for each, and throws Error if it has none. For tonight, a table that the suite no longer
/// has comes once more, without checks, so that its alarms end.
[[nodiscard]] std::vector<std::unique_ptr<SuiteMeasurer>> load_suites(const Names& paths, const RunRequest& request,
                                                                      const LoadOptions& load, Histories& histories);

/// The metrics of a wildcard that the suite has stored series of.
[[nodiscard]] MetricsOf stored_matches(const Suite& suite, const Ledger& ledger);

}  // namespace tidemark
