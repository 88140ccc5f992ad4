#pragma once

#include <functional>
#include <string>

#include "base/text.hpp"
#include "base/time.hpp"

namespace tidemark {

struct Cost {
  double seconds = 0;
  double megabytes = 0;
};
using Work = std::function<Cost()>;

Cost timed(const std::function<void()>& work);
/// A whole process, with its peak memory. A failed check is a result too.
Cost process(Names words);
/// Runs the two in turns, and prints the median ratio.
void compare(const std::string& name, const Work& subject, const Work& baseline, int rounds = 5);

/// DuckDB as it comes, with none of our settings, in a process of its own.
Cost plain_duckdb(const std::string& sql);

[[nodiscard]] std::vector<Point> noisy_week(std::size_t count, Millis step, unsigned seed);

// `folder` has orders.sql, metrics.txt and baseline.sql.
void bench_scans(const std::string& folder);
/// The `python` on the PATH must have Polars.
void bench_polars(const std::string& folder);
void bench_row_files(const std::string& folder);
void bench_backfill(const std::string& folder);
void bench_memory(const std::string& folder);
void bench_night(const std::string& folder);
void bench_incremental(const std::string& folder);
void bench_compare(const std::string& folder);
void bench_watch(const std::string& folder);

void bench_rules();
void bench_auto();
void bench_strategies();
void bench_record();
void bench_patterns();
void bench_rollup();

}  // namespace tidemark
