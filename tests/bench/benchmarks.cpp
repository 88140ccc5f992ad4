// Each benchmark runs beside its baseline, in turns, and reports the median ratio. docs/benchmarks.md has the results.

#include <filesystem>
#include <map>

#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "harness.hpp"

namespace tidemark {
namespace {

void run(const Names& words) {
  const std::string folder = words.size() == 2 ? canonical_path(words[1]) : TIDEMARK_BENCH;
  const std::map<std::string, std::function<void()>> benchmarks{{"scan", [&] { bench_scans(folder); }},
                                                                {"polars", [&] { bench_polars(folder); }},
                                                                {"rows", [&] { bench_row_files(folder); }},
                                                                {"backfill", [&] { bench_backfill(folder); }},
                                                                {"memory", [&] { bench_memory(folder); }},
                                                                {"night", [&] { bench_night(folder); }},
                                                                {"incremental", [&] { bench_incremental(folder); }},
                                                                {"compare", [&] { bench_compare(folder); }},
                                                                {"watch", [&] { bench_watch(folder); }},
                                                                {"rules", bench_rules},
                                                                {"auto", bench_auto},
                                                                {"strategies", bench_strategies},
                                                                {"record", bench_record},
                                                                {"patterns", bench_patterns},
                                                                {"rollup", bench_rollup}};
  if (words.empty() || !benchmarks.contains(words[0])) {
    Names names;
    for (const auto& [name, work] : benchmarks) names.push_back(name);
    throw Error{{}, "name one of " + join(names, ", ")};
  }
  ScratchFolder scratch;
  std::filesystem::current_path(scratch.path());
  benchmarks.at(words[0])();
}

}  // namespace
}  // namespace tidemark

int main(int argc, char** argv) {
  try {
    tidemark::run({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    std::fputs((std::string{failure.what()} + "\n").c_str(), stderr);
    return 1;
  }
}
