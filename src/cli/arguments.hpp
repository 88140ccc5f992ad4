#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "report/output.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

struct Command;

/// A command line, parsed but not yet interpreted.
struct Arguments {
  const Command* command = nullptr;
  std::string help{};  ///< In place of a command: the text that --help or --version asked for.
  Names operands{};
  std::map<std::string, Names> flags{};  ///< By their long names. One that takes no value has one empty text.
  std::function<void(double)> progress{};
  Names formats{};  ///< Of standard output and of each report, so that a command can skip what nobody will read.

  [[nodiscard]] bool wants(std::string_view format) const { return is_one_of(format, formats); }

  [[nodiscard]] bool has(const std::string& flag) const { return flags.contains(flag); }
  [[nodiscard]] Names all(const std::string& flag) const { return has(flag) ? flags.at(flag) : Names{}; }
  /// Empty if it is not given.
  [[nodiscard]] std::string one(const std::string& flag) const { return has(flag) ? flags.at(flag).back() : ""; }
};

enum ExitCode { k_exit_ok = 0, k_exit_found = 1, k_exit_usage = 2, k_exit_error = 3 };

struct Reply {
  Output output;
  ExitCode code = k_exit_ok;
};

struct Flag {
  std::string name;
  std::string value_name;  ///< Empty for a flag that takes no value.
  std::string help;
  bool repeats = false;
};

struct Command {
  std::string name;  ///< Two words for a subcommand: "repo copy".
  std::string summary;
  std::string operands;  ///< As in a synopsis: "SUITE...", "[FILE]" or "FROM TO".
  std::vector<Flag> flags;
  std::string example;
  Reply (*run)(const Arguments&);
  Names own_formats{};

  [[nodiscard]] Names formats() const {
    Names all{"text", "json", "csv"};
    all.insert(all.end(), own_formats.begin(), own_formats.end());
    return all;
  }
};

/// Parsing, help and the test of the man page all read these rows.
[[nodiscard]] const std::vector<Command>& commands();

/// `words` does not have the program's name. Throws UsageError.
[[nodiscard]] Arguments parse_arguments(const Names& words);

}  // namespace tidemark
