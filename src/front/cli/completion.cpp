// Shell completions, written from the table of commands.

#include <fmt/core.h>

#include "front/cli/commands.hpp"
#include "logic/strategy/registry.hpp"

namespace tidemark {
namespace {

/// The words that a value may be. None where it is free text or a file.
Names choices_in(const std::string& value_name) { return contains(value_name, "|") ? split(value_name, '|') : Names{}; }

Names choices_of(const Command& command, const FlagInfo& flag) {
  if (flag.name == "--format") return command.formats();
  Names words = choices_in(flag.value_name);
  for (const StrategyInfo& info : flag.name == "--strategy" ? strategy_catalog() : std::vector<StrategyInfo>{})
    words.push_back(info.type);
  return flag.name == "--metric" && command.name == "analyze" ? analyzer_types() : words;
}

std::string single_quoted(const std::string& text) { return "'" + replace_all(text, "'", "'\\''") + "'"; }

/// The words that can follow `before`, which is empty or "repo ".
Names command_words(const std::string& before) {
  Names words;
  for (const Command& command : commands()) {
    const std::string word = command.name.starts_with(before) ? split(command.name.substr(before.size()), ' ')[0] : "";
    if (!word.empty() && !is_one_of(word, words)) words.push_back(word);
  }
  return words;
}

std::string for_bash() {
  std::string cases;
  for (const Command& command : commands()) {
    Names flags{"--help"};
    for (const FlagInfo& flag : command.flags()) {
      flags.push_back(flag.name);
      if (!choices_of(command, flag).empty())
        cases += fmt::format("    '{}:{}:'*) words='{}' ;;\n", command.name, flag.name,
                             join(choices_of(command, flag), " "));
    }
    cases += fmt::format("    '{}:'*:-*) words='{}' ;;\n", command.name, join(flags, " "));
    if (!choices_in(command.operands).empty())
      cases += fmt::format("    '{0}:{0}:'*) words='{1}' ;;\n", command.name, join(choices_in(command.operands), " "));
  }
  return fmt::format(R"(_tidemark() {{
  local name=${{COMP_WORDS[1]}} words=
  ((COMP_CWORD > 1)) || name=
  [[ $name == repo ]] && ((COMP_CWORD > 2)) && name="repo ${{COMP_WORDS[2]}}"
  case "$name:$3:$2" in
    :*) words='{} --help --version' ;;
    repo:*) words='{}' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _tidemark tidemark
)",
                     join(command_words(""), " "), join(command_words("repo "), " "), cases);
}

std::string for_zsh() {
  std::string cases;
  for (const Command& command : commands()) {
    const auto action = [](const Names& words) { return words.empty() ? "_files" : "(" + join(words, " ") + ")"; };
    cases += fmt::format("  '{}') _arguments --help", command.name);
    for (const FlagInfo& flag : command.flags()) {
      const std::string value =
          flag.value_name.empty() ? "" : fmt::format(":{}:{}", flag.value_name, action(choices_of(command, flag)));
      cases += " \\\n    " + single_quoted(fmt::format("{}{}[{}]{}", flag.repeats ? "*" : "", flag.name,
                                                       replace_all(flag.help, ":", "\\:"), value));
    }
    cases += " \\\n    " + single_quoted("*:operand:" + action(choices_in(command.operands))) + " ;;\n";
  }
  return fmt::format(R"(#compdef tidemark
local name=$words[2] depth=1
((CURRENT == 2)) && {{ compadd -- {}; return }}
if [[ $name == repo ]]; then
  ((CURRENT == 3)) && {{ compadd -- {}; return }}
  name="repo $words[3]" depth=2
fi
shift $depth words
((CURRENT -= depth))
case $name in
{}esac
)",
                     join(command_words(""), " "), join(command_words("repo "), " "), cases);
}

std::string for_fish() {
  std::string text = "complete -c tidemark -f -n __fish_use_subcommand -a repo\n";
  for (const Command& command : commands()) {
    const Names words = split(command.name, ' ');
    const std::string within = fmt::format("complete -c tidemark -n '__fish_seen_subcommand_from {}'", words.back());
    text += fmt::format("complete -c tidemark -f -n '{}' -a {} -d {}\n",
                        words.size() == 1 ? "__fish_use_subcommand"
                                          : "__fish_seen_subcommand_from repo; and not __fish_seen_subcommand_from " +
                                                join(command_words("repo "), " "),
                        words.back(), single_quoted(command.summary));
    if (!choices_in(command.operands).empty())
      text += fmt::format("{} -f -a '{}'\n", within, join(choices_in(command.operands), " "));
    for (const FlagInfo& flag : command.flags()) {
      const Names choices = choices_of(command, flag);
      text += fmt::format("{} -l {}{} -d {}\n", within, flag.name.substr(2),
                          !choices.empty()          ? " -x -a '" + join(choices, " ") + "'"
                          : flag.value_name.empty() ? ""
                                                    : " -r",
                          single_quoted(flag.help));
    }
  }
  return text;
}

class CompletionAction final : public Action {
 public:
  Flags flags() override { return {}; }

  Reply run(const Invocation& invocation) override {
    const std::string shell = choice_of(invocation.operand(0), "shell", {"bash", "zsh", "fish"});
    const std::string script = shell == "bash" ? for_bash() : shell == "zsh" ? for_zsh() : for_fish();
    return {{.document = Node::Map{{"script", script}}, .text = fixed_text(script)}};
  }
};

}  // namespace

ActionPtr completion_action() { return std::make_unique<CompletionAction>(); }

}  // namespace tidemark
