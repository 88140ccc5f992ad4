#pragma once

#include "data/engine/engine.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// The dates in the names of the files that a path with `{date}` stands for, oldest first and each once.
/// Throws Error if there is no such file.
[[nodiscard]] std::vector<Timestamp> file_dates(Engine& engine, const Files& files);

/// The starts of the periods whose files are among those of the `dates`. A file that is dated within its period is
/// none that a run would read.
[[nodiscard]] std::vector<Timestamp> file_periods(const Files& files, const std::vector<Timestamp>& dates,
                                                  const Duration& period, const Zone& zone);

}  // namespace tidemark
