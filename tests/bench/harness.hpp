#pragma once

#include <functional>
#include <string>

#include "core/text.hpp"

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
void run_sql(const std::string& sql);

void bench_patterns();

}  // namespace tidemark
