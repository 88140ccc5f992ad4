#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "core/catalog.hpp"
#include "core/location.hpp"
#include "strategy/registry.hpp"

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

void declare(CLI::App& app, const Command& command, Arguments& arguments) {
  app.formatter(std::make_shared<SynopsisFormatter>(command));
  app.footer(footer(command));
  app.allow_extras();  // So that the complaint about them can suggest a flag.
  if (!command.operands.empty()) app.add_option("operands", arguments.operands)->type_name("");
  for (const Flag& flag : command.flags) {
    const std::string names = flag.name == "--output" ? "-o,--output" : flag.name;
    if (flag.value_name.empty()) {
      app.add_flag_callback(
          names, [&] { arguments.flags[flag.name] = {""}; }, flag.help);
      continue;
    }
    const auto keep = [&](const CLI::results_t& values) {
      arguments.flags[flag.name] = values;
      return true;
    };
    app.add_option(names, keep, flag.help + (flag.repeats ? "; repeatable" : ""))
        ->type_name(flag.value_name)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

void check(const Arguments& arguments, const Names& extras) {
  const Command& command = *arguments.command;
  const std::string see_help = "see tidemark " + command.name + " --help";
  Names names;
  for (const Flag& flag : command.flags) {
    names.push_back(flag.name);
    const Names values = arguments.all(flag.name);
    if (values.size() > 1 && !flag.repeats) throw UsageError{{flag.name}, "it is given more than once", "keep one"};
    // Most often a shell variable that is not set, and falling back to the default would hide that.
    if (!flag.value_name.empty() && flag.name != "--null" && is_one_of("", values))
      throw UsageError{{flag.name}, "its value is empty", see_help};
  }
  for (const std::string& extra : extras) {
    if (extra != "--")
      throw UsageError{{},
                       command.name + " does not take " + excerpt(split(without_secrets(extra), '=')[0]),
                       extra.starts_with('-') ? suggest(extra.substr(0, extra.find('=')), names) : see_help};
  }
  const std::size_t listed = command.operands.empty() ? 0 : split(command.operands, ' ').size();
  const std::size_t least = listed - static_cast<std::size_t>(std::ranges::count(command.operands, '['));
  if (arguments.operands.size() < least || (arguments.operands.size() > listed && !command.operands.ends_with("..."))) {
    throw UsageError{{},
                     command.name + " takes " + command.operands,
                     "for example: tidemark " + command.name + " " + command.example};
  }
}

}  // namespace

Arguments parse_arguments(const Names& words) {
  Arguments arguments;
  CLI::App app{"Measures data, remembers the measurements, and says whether tonight's fit their past.", "tidemark"};
  app.set_version_flag("--version", "tidemark " TIDEMARK_VERSION);
  app.get_formatter()->column_width(28);
  CLI::App* repo = nullptr;
  std::map<const CLI::App*, const Command*> declared;
  Names names;
  for (const Command& command : commands()) {
    const bool nested = command.name.starts_with("repo ");
    if (nested && repo == nullptr)
      repo = app.add_subcommand("repo", "Copy, prune or check a repository")->require_subcommand(0, 1);
    CLI::App* own = nested ? repo->add_subcommand(command.name.substr(5), command.summary)
                           : app.add_subcommand(command.name, command.summary);
    if (is_one_of(own->get_name(), words)) declare(*own, command, arguments);  // All would take a millisecond or two.
    declared[own] = &command;
    names.push_back(command.name);
  }
  app.require_subcommand(0, 1);
  app.footer(
      "Example:\n  tidemark init orders.csv -o orders.yaml && tidemark verify orders.yaml\n\nExit codes: 0 nothing "
      "failed, 1 a check failed, 2 the command or suite is wrong, 3 something could not be\nevaluated or stored. See "
      "also man tidemark and man tidemark-suite.");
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
  for (const auto& [own, command] : declared) {
    if (!own->parsed()) continue;
    if (!complaint.empty()) throw UsageError{{}, complaint, "see tidemark " + command->name + " --help"};
    arguments.command = command;
    check(arguments, own->remaining());
    return arguments;
  }
  const std::string word =
      words.empty() ? "" : words[0] + (words[0] == "repo" && words.size() > 1 ? " " + words[1] : "");
  if (word.empty() || word == "repo" || word.starts_with('-'))
    throw UsageError{
        {}, "a command must come first", "choose one of: " + join(names, ", ") + "; or see tidemark --help"};
  throw UsageError{{}, "unknown command " + excerpt(without_secrets(word)), suggest(word, names)};
}

}  // namespace tidemark
