#include "front/app/roll_up.hpp"

#include <fmt/core.h>

namespace tidemark {

RollupResult roll_up(const RollUpOptions& options, Timestamp now) {
  if (options.destination.empty() || !options.every) {
    throw UsageError{{},
                     fmt::format("rollup needs {}", options.destination.empty() ? "--dest" : "--every"),
                     "for example: tidemark rollup hosts.xml --source raw.db --dest stats.db --every 1h"};
  }
  if (options.redo && options.range.from.empty())
    throw UsageError{{"--redo"}, "it needs the periods to replace", "add --from and --to"};
  const Zone zone = parse_zone(options.where.timezone);
  return run_rollups(options.templates, {.source = options.reading.written_source(options.source),
                                         .destination = options.destination,
                                         .repository = options.where.repository,
                                         .tags = options.where.tags,
                                         .every = *options.every,
                                         .delay = options.delay.value_or(Duration{}),
                                         .zone = zone,
                                         .range = parse_range(options.range, zone, now),
                                         .redo = options.redo,
                                         .now = now,
                                         .engine = options.reading.engine()});
}

}  // namespace tidemark
