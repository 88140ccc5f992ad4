#pragma once

#include "cli/arguments.hpp"

namespace tidemark {

// In suite_commands.cpp.
[[nodiscard]] Reply run_verify(const Arguments& arguments);
[[nodiscard]] Reply run_lint(const Arguments& arguments);
[[nodiscard]] Reply run_backfill(const Arguments& arguments);
[[nodiscard]] Reply run_backtest(const Arguments& arguments);

// In data_commands.cpp.
[[nodiscard]] Reply run_init(const Arguments& arguments);
[[nodiscard]] Reply run_analyze(const Arguments& arguments);

// In series_commands.cpp.
[[nodiscard]] Reply run_record(const Arguments& arguments);
[[nodiscard]] Reply run_history(const Arguments& arguments);
[[nodiscard]] Reply run_detect(const Arguments& arguments);
[[nodiscard]] Reply run_mark(const Arguments& arguments);

// Each in a file of its own.
[[nodiscard]] Reply run_match(const Arguments& arguments);
[[nodiscard]] Reply run_rollup(const Arguments& arguments);
[[nodiscard]] Reply run_report(const Arguments& arguments);
[[nodiscard]] Reply run_completion(const Arguments& arguments);

// In repo_commands.cpp.
[[nodiscard]] Reply run_repo_copy(const Arguments& arguments);
[[nodiscard]] Reply run_repo_prune(const Arguments& arguments);
[[nodiscard]] Reply run_repo_check(const Arguments& arguments);

}  // namespace tidemark
