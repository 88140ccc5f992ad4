#pragma once

#include <functional>
#include <memory>

#include "front/cli/flags.hpp"
#include "front/report/output.hpp"

namespace tidemark {

enum ExitCode { k_exit_ok = 0, k_exit_found = 1, k_exit_usage = 2, k_exit_error = 3 };

struct Reply {
  Output output;
  ExitCode code = k_exit_ok;
  Names inputs{};  ///< Data that it read, which its words may not show: a suite can come through a pipe.
};

/// What every command is given beside its flags.
struct Invocation {
  Names operands{};
  Timestamp now{};
  std::function<void(double)> progress{};
  Names formats{};  ///< Of standard output and of each report, so that a command can skip what nobody will read.

  [[nodiscard]] bool wants(std::string_view format) const { return is_one_of(format, formats); }
  /// Empty if it is not given.
  [[nodiscard]] std::string operand(std::size_t index) const { return index < operands.size() ? operands[index] : ""; }
};

/// --format and --report, as they were written.
struct OutputOptions {
  std::string format{};
  Names reports{};
  Names other_files{};  ///< Those that the command writes by itself.
};

/// For --explain, which runs no checks. Throws UsageError.
void refuse_reports_on_sql(const OutputOptions& output);

/// One use of a command. It holds the command's options, and ties them to a function of src/app, to that one's output
/// and to an exit code.
class Action {
 public:
  virtual ~Action() = default;
  /// Bound to this object.
  [[nodiscard]] virtual Flags flags() = 0;
  /// For a command whose own flags bear on where its output goes. Throws UsageError.
  virtual void settle(OutputOptions& /*output*/) const {}
  [[nodiscard]] virtual Reply run(const Invocation& invocation) = 0;
};
using ActionPtr = std::unique_ptr<Action>;

// In suite_actions.cpp.
[[nodiscard]] ActionPtr verify_action();
[[nodiscard]] ActionPtr lint_action();
[[nodiscard]] ActionPtr backfill_action();
[[nodiscard]] ActionPtr backtest_action();
// In data_actions.cpp.
[[nodiscard]] ActionPtr init_action();
[[nodiscard]] ActionPtr analyze_action();
[[nodiscard]] ActionPtr profile_action();
[[nodiscard]] ActionPtr compare_action();
[[nodiscard]] ActionPtr match_action();
[[nodiscard]] ActionPtr rollup_action();
// In series_actions.cpp.
[[nodiscard]] ActionPtr record_action();
[[nodiscard]] ActionPtr history_action();
[[nodiscard]] ActionPtr detect_action();
[[nodiscard]] ActionPtr mark_action();
[[nodiscard]] ActionPtr report_action();
// In incident_actions.cpp.
[[nodiscard]] ActionPtr incidents_action();
[[nodiscard]] ActionPtr ack_action();
[[nodiscard]] ActionPtr accept_action();
[[nodiscard]] ActionPtr explain_action();
// In repo_actions.cpp.
[[nodiscard]] ActionPtr repo_copy_action();
[[nodiscard]] ActionPtr repo_prune_action();
[[nodiscard]] ActionPtr repo_check_action();
// In completion.cpp.
[[nodiscard]] ActionPtr completion_action();

}  // namespace tidemark
