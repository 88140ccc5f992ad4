#include "cli/run.hpp"

#include <algorithm>

#include "app/inputs.hpp"
#include "cli/context.hpp"
#include "core/files.hpp"
#include "core/mistakes.hpp"

namespace tidemark {
namespace {

struct Formats {
  std::string out = "text";
  std::vector<std::pair<std::string, std::string>> files{};  ///< Format and path.
};

/// From the words alone, so that it also serves a command line that cannot be parsed.
Inputs inputs_among(const Names& words) {
  Inputs inputs;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_option = words[i].starts_with('-');
    const std::size_t equals = is_option ? words[i].find('=') : std::string::npos;
    const std::string flag = is_option ? words[i].substr(0, equals) : i > 0 ? words[i - 1] : "";
    const bool is_report = flag == "--report" || (words[0] == "report" && is_one_of(flag, {"-o", "--output"}));
    if (!is_report) inputs.add_argument(words[i].substr(equals + 1));
  }
  return inputs;
}

bool is_format(const std::string& name) {
  return std::ranges::any_of(commands(), [&](const Command& command) { return is_one_of(name, command.formats()); });
}

/// What a command line that cannot be parsed still shows. Its caller expects one JSON document, and no stale report.
Formats formats_at_a_glance(const Names& words) {
  Formats formats;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string option =
        contains(words[i], "=") || i + 1 == words.size() ? words[i] : words[i] + "=" + words[i + 1];
    if (option == "--format=json") formats.out = "json";
    const Names parts = split(option, '=');
    if (parts.size() < 3 || parts[0] != "--report" || !is_format(parts[1])) continue;
    const std::string path = join({parts.begin() + 2, parts.end()}, "=");
    if (file_exists(path) && !looks_like_store(path) && !inputs_among(words).includes(path))
      formats.files.emplace_back(parts[1], path);
  }
  return formats;
}

void refuse_repository(const std::string& path) {
  if (looks_like_store(path))
    throw UsageError{{path}, "the report would overwrite this repository", "name another file"};
}

Formats formats_of(const Arguments& arguments, const Names& words) {
  const Names allowed = arguments.command->formats();
  Formats formats{arguments.has("--format") ? choice_of(arguments.one("--format"), "--format", allowed) : "text"};
  Names reports = arguments.all("--report");
  if (arguments.command->name == "report" && arguments.has("--output"))
    reports.push_back("html=" + arguments.one("--output"));
  if (arguments.command->name == "report" && reports.empty() && !arguments.has("--format")) formats.out = "html";
  if (arguments.has("--explain") && (!reports.empty() || is_one_of(formats.out, arguments.command->own_formats)))
    throw UsageError{
        {"--explain"}, "it runs no checks, so it has no report on them", "leave --report and --format out"};
  for (const std::string& report : reports) {
    const std::size_t equals = report.find('=');
    if (equals == std::string::npos || equals + 1 == report.size())
      throw UsageError{{"--report"}, excerpt(report) + " is not FORMAT=FILE", "write it like json=result.json"};
    const std::string path = report.substr(equals + 1);
    if (!file_exists(beside(path, "."))) throw UsageError{{path}, "its folder does not exist", "create it first"};
    refuse_repository(path);
    if (inputs_among(words).includes(path))
      throw UsageError{{path}, "the report would overwrite a file that the command reads", "name another file"};
    formats.files.emplace_back(choice_of(report.substr(0, equals), "--report format", allowed), path);
  }
  return formats;
}

}  // namespace

Printed run(const Names& words, const Terminal& terminal) {
  Formats formats = formats_at_a_glance(words);
  Reply reply;
  try {
    Arguments arguments = parse_arguments(words);
    if (arguments.command == nullptr) return {.out = arguments.help};
    arguments.progress = terminal.progress;
    formats = formats_of(arguments, words);
    arguments.formats = {formats.out};
    for (const auto& [format, path] : formats.files) arguments.formats.push_back(format);
    reply = arguments.command->run(arguments);
  } catch (const ManyMistakes& many) {
    reply = {failure_output({many.all.begin(), many.all.end()}), k_exit_usage};
  } catch (const UsageError& mistake) {
    reply = {failure_output({mistake}), k_exit_usage};
  } catch (const Error& problem) {
    reply = {failure_output({problem}), k_exit_error};
  } catch (const std::exception& surprise) {
    reply = {failure_output({Error{{}, std::string{"unexpected failure: "} + surprise.what()}}), k_exit_error};
  }
  // Also after a failure, or CI would publish the green report of an earlier run.
  for (const auto& [format, path] : formats.files) {
    try {
      refuse_repository(path);  // This run may have created it.
      std::string content = render(reply.output, format, false);
      for (const Error& error : format == "text" ? reply.output.errors : std::vector<Error>{})
        content += error_text(error);
      replace_file(path, content);
    } catch (const Error& problem) {
      reply.output.errors.push_back(problem);
      reply.code = k_exit_error;
    }
  }
  Printed printed{reply.code, render(reply.output, formats.out, terminal.colour)};
  for (const std::string& notice : reply.output.notices) printed.err += "note: " + printable(notice) + "\n";
  for (const Error& error : reply.output.errors) printed.err += error_text(error);
  return printed;
}

}  // namespace tidemark
