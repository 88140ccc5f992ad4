#pragma once

#include "front/cli/action.hpp"

namespace tidemark {

struct Command {
  std::string task;  ///< The heading under which --help lists it.
  std::string name;  ///< Two words for a subcommand: "repo copy".
  std::string summary;
  std::string operands;  ///< As in a synopsis: "SUITE...", "[FILE]" or "FROM TO".
  std::string example;
  ActionPtr (*make_action)();
  Content content = Content::document;

  [[nodiscard]] Names formats() const { return formats_for(content); }
  [[nodiscard]] std::vector<FlagInfo> flags() const;
};

/// Parsing, help, completions and the test of the man page all read these rows.
[[nodiscard]] const std::vector<Command>& commands();

/// The action's flags, and then those that every command has.
[[nodiscard]] Flags all_flags(Action& action, OutputOptions& output);

/// `text`, if it is one of `words`. Throws UsageError.
[[nodiscard]] std::string choice_of(const std::string& text, const std::string& name, const Names& words);

}  // namespace tidemark
