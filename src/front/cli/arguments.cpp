#include "front/cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <list>

#include "base/address.hpp"
#include "logic/model/catalog.hpp"
#include "logic/strategy/registry.hpp"

namespace tidemark {
namespace {

template <class Rows>
std::string catalog_help(const std::string& title, const Rows& rows) {
  std::string text = "\n\n" + title;
  for (const auto& row : rows) text += "\n  " + row.type + std::string(26 - row.type.size(), ' ') + row.summary;
  return text;
}

std::string footer(const Command& command) {
  std::string text = "Example:\n  tidemark " + command.name + " " + command.example;
  text += "\n\nFormats: " + join(command.formats(), ", ");
  if (command.name == "analyze") text += catalog_help("Metrics:", analyzer_catalog());
  if (command.name == "detect") text += catalog_help("Strategies:", strategy_catalog());
  return text;
}

/// Shows a command's operands as its man page does.
class SynopsisFormatter final : public CLI::Formatter {
 public:
  explicit SynopsisFormatter(const Command& command) : command_{command} { column_width(28); }
  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return "Usage: tidemark " + command_.name + " [OPTIONS] " + command_.operands + "\n";
  }
  std::string make_positionals(const CLI::App* /*app*/) const override { return {}; }

 private:
  const Command& command_;
};

/// One command's part of a parse. The values are checked together before any reaches the command's options.
class CommandParser {
 public:
  CommandParser(CLI::App& app, const Command& command) : app_{app}, arguments_{.command = &command} {}

  void declare() {
    const Command& command = *arguments_.command;
    arguments_.action = command.make_action();
    app_.formatter(std::make_shared<SynopsisFormatter>(command));
    app_.footer(footer(command));
    app_.allow_extras();  // So that the complaint about them can suggest a flag.
    if (!command.operands.empty()) app_.add_option("operands", arguments_.operands)->type_name("");
    for (Flag& each : all_flags(*arguments_.action, arguments_.output))
      declare(flags_.emplace_back(Given{std::move(each)}));
  }

  [[nodiscard]] bool is_chosen() const { return app_.parsed(); }
  [[nodiscard]] std::string see_help() const { return "see tidemark " + arguments_.command->name + " --help"; }

  Arguments finish() {
    for (const Given& given : flags_) check_values(given);
    check_extras();
    check_operands();
    for (const auto& [bound, values] : flags_) {
      if (!values.empty()) bound.take(values);
    }
    arguments_.action->settle(arguments_.output);
    return std::move(arguments_);
  }

 private:
  struct Given {
    Flag flag;
    Names values{};
  };

  void declare(Given& given) {
    const FlagInfo& info = given.flag.info;
    const std::string names = info.name == "--output" ? "-o,--output" : info.name;
    if (info.value_name.empty()) {
      app_.add_flag_callback(
              names, [&given] { given.values = {""}; }, info.help)
          ->group(info.topic);
      return;
    }
    const auto keep = [&given](const CLI::results_t& values) {
      given.values = values;
      return true;
    };
    app_.add_option(names, keep, info.help + (info.repeats ? "; repeatable" : ""))
        ->group(info.topic)
        ->type_name(info.value_name)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

  void check_values(const Given& given) const {
    const FlagInfo& info = given.flag.info;
    if (given.values.size() > 1 && !info.repeats)
      throw UsageError{{info.name}, "it is given more than once", "keep one"};
    // Most often a shell variable that is not set, and falling back to the default would hide that.
    if (!info.value_name.empty() && !info.may_be_empty && is_one_of("", given.values))
      throw UsageError{{info.name}, "its value is empty", see_help()};
  }

  void check_extras() const {
    Names names;
    for (const Given& given : flags_) names.push_back(given.flag.info.name);
    for (const std::string& extra : app_.remaining()) {
      if (extra == "--") continue;
      throw UsageError{{},
                       arguments_.command->name + " does not take " + excerpt(split(without_secrets(extra), '=')[0]),
                       extra.starts_with('-') ? suggest(extra.substr(0, extra.find('=')), names) : see_help()};
    }
  }

  void check_operands() const {
    const Command& command = *arguments_.command;
    const std::size_t count = arguments_.operands.size();
    const std::size_t listed = command.operands.empty() ? 0 : split(command.operands, ' ').size();
    const std::size_t least = listed - static_cast<std::size_t>(std::ranges::count(command.operands, '['));
    if (count < least || (count > listed && !contains(command.operands, "...")) || is_one_of("", arguments_.operands))
      throw UsageError{{},
                       command.name + " takes " + command.operands,
                       "for example: tidemark " + command.name + " " + command.example};
  }

  CLI::App& app_;
  Arguments arguments_;
  std::list<Given> flags_;
};

std::list<CommandParser> declare_commands(CLI::App& app, const Names& words) {
  std::list<CommandParser> parsers;
  CLI::App* repo = nullptr;
  for (const Command& command : commands()) {
    const bool nested = command.name.starts_with("repo ");
    if (nested && repo == nullptr)
      repo = app.add_subcommand("repo", "Copy, prune or check a repository")
                 ->require_subcommand(0, 1)
                 ->group(command.task);
    CLI::App* own = nested ? repo->add_subcommand(command.name.substr(5), command.summary)
                           : app.add_subcommand(command.name, command.summary);
    own->group(command.task);
    CommandParser& parser = parsers.emplace_back(*own, command);
    if (is_one_of(own->get_name(), words)) parser.declare();  // All would take a millisecond or two.
  }
  return parsers;
}

UsageError no_command(const Names& words) {
  Names names;
  for (const Command& command : commands()) names.push_back(command.name);
  const std::string word =
      words.empty() ? "" : words[0] + (words[0] == "repo" && words.size() > 1 ? " " + words[1] : "");
  if (word.empty() || word == "repo" || word.starts_with('-'))
    return {{}, "a command must come first", "choose one of: " + join(names, ", ") + "; or see tidemark --help"};
  return {{}, "unknown command " + excerpt(without_secrets(word)), suggest(word, names)};
}

}  // namespace

Arguments parse_arguments(const Names& words) {
  CLI::App app{"Measures data, remembers the measurements, and says whether tonight's fit their past.", "tidemark"};
  app.set_version_flag("--version", "tidemark " TIDEMARK_VERSION);
  app.get_formatter()->column_width(28);
  std::list<CommandParser> parsers = declare_commands(app, words);
  app.require_subcommand(0, 1);
  app.footer(
      "Example:\n  tidemark init nights -o orders.yaml   # It prints the commands that come next.\n\n"
      "Exit codes: 0 nothing failed, 1 a check failed, 2 the command or suite is wrong, 3 something could not be\n"
      "evaluated or stored. See also man tidemark and man tidemark-suite.");
  std::string complaint;
  try {
    app.parse(Names{words.rbegin(), words.rend()});
  } catch (const CLI::CallForVersion& version) {
    return {.help = std::string{version.what()} + "\n"};
  } catch (const CLI::CallForHelp&) {
    return {.help = std::string{trim(app.help())} + "\n"};
  } catch (const CLI::ParseError& problem) {
    complaint = problem.what();
  }
  const auto chosen = std::ranges::find_if(parsers, &CommandParser::is_chosen);
  if (chosen == parsers.end()) throw no_command(words);
  if (!complaint.empty()) throw UsageError{{}, complaint, chosen->see_help()};
  return chosen->finish();
}

}  // namespace tidemark
