#pragma once

#include "front/cli/commands.hpp"

namespace tidemark {

/// A command line, with its flags in the options of its action.
struct Arguments {
  const Command* command = nullptr;
  std::string help{};  ///< In place of a command: the text that --help or --version asked for.
  ActionPtr action{};
  Names operands{};
  OutputOptions output{};
};

/// `words` does not have the program's name. Throws UsageError.
[[nodiscard]] Arguments parse_arguments(const Names& words);

}  // namespace tidemark
