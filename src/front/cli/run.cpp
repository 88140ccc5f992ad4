#include "front/cli/run.hpp"

#include <algorithm>

#include <set>
#include <utility>
#include "base/files.hpp"
#include "base/mistakes.hpp"
#include "base/secrets.hpp"
#include "data/source/source.hpp"
#include "front/app/inputs.hpp"
#include "front/cli/arguments.hpp"
#include "front/cli/report_files.hpp"
#include "history/open/open_store.hpp"
#include "measure/rows/row_writer.hpp"

namespace tidemark {
namespace {

struct Formats {
  std::string out = "text";
  std::vector<ReportFile> files{};
  Names row_files{};
};

bool is_flag_of_rows(const std::string& flag) {
  return is_one_of(flag, {"--failing-rows", "--passing-rows", "--different-rows"});
}

/// From the words alone, so that it also serves a command line that cannot be parsed.
Inputs inputs_among(const Names& words) {
  Inputs inputs;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool is_option = words[i].size() > 1 && words[i].starts_with('-');
    const std::size_t equals = is_option ? words[i].find('=') : std::string::npos;
    const std::string flag = is_option ? words[i].substr(0, equals) : i > 0 ? words[i - 1] : "";
    const bool is_report =
        flag == "--report" || is_flag_of_rows(flag) || (words[0] == "report" && is_one_of(flag, {"-o", "--output"}));
    // The dot of --decimal is no folder.
    const bool is_about_reading = std::ranges::any_of(reading_options(), [&](const ReadingOption& option) {
      return option.flag == flag && *option.value_name != 0 && !option.picks_rows;
    });
    const std::string value = words[i].substr(equals + 1);
    if (flag == "--source" || (words[0] == "compare" && i > 0 && !flag.starts_with('-'))) {
      inputs.add_data(value);
    } else if (!is_report && !is_about_reading)
      inputs.add_argument(flag == "--reference" ? value.substr(value.find('=') + 1) : value);
  }
  return inputs;
}

/// What a command line that cannot be parsed still shows. Its caller expects one JSON document, and no stale report.
Formats formats_at_a_glance(const Names& words) {
  Formats formats;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string option =
        contains(words[i], "=") || i + 1 == words.size() ? words[i] : words[i] + "=" + words[i + 1];
    if (option == "--format=json") formats.out = "json";
    const Names parts = split(option, '=');
    const auto is_stale = [&](const std::string& path) {
      return file_exists(path) && !looks_like_store(path) && !inputs_among(words).includes(path);
    };
    const std::string value = join({parts.begin() + 1, parts.end()}, "=");
    if (is_flag_of_rows(parts[0]) && is_row_file(value) && is_stale(value)) formats.row_files.push_back(value);
    if (parts.size() < 3 || parts[0] != "--report" || !is_one_of(parts[1], formats_for(Content::checks))) continue;
    const std::string path = value.substr(parts[1].size() + 1);
    if (is_stale(path)) formats.files.push_back({parts[1], path});
  }
  return formats;
}

void require_free(const std::string& path, const Names& words) {
  if (!file_exists(beside(path, "."))) throw UsageError{{path}, "its folder does not exist", "create it first"};
  refuse_to_overwrite(path, inputs_among(words));
}

Formats formats_of(const Arguments& arguments, const Names& words) {
  const Names allowed = arguments.command->formats();
  const OutputOptions& output = arguments.output;
  Formats formats{output.format.empty() ? "text" : choice_of(output.format, "--format", allowed)};
  for (const std::string& report : output.reports) {
    const std::size_t equals = report.find('=');
    if (equals == std::string::npos || equals + 1 == report.size())
      throw UsageError{{"--report"}, excerpt(report) + " is not FORMAT=FILE", "write it like json=result.json"};
    const std::string path = report.substr(equals + 1);
    require_free(path, words);
    formats.files.push_back({choice_of(report.substr(0, equals), "--report format", allowed), path});
  }
  std::set<std::string> taken;
  for (const ReportFile& file : formats.files) taken.insert(canonical_path(file.path));
  for (const std::string& path : output.other_files) {
    require_free(path, words);
    if (!taken.insert(canonical_path(path)).second)
      throw UsageError{{path}, "two outputs would go into this file", "name another"};
  }
  formats.row_files = output.other_files;
  return formats;
}

}  // namespace

Printed run(const Names& words, const Terminal& terminal) {
  Formats formats;
  Reply reply;
  try {
    formats = formats_at_a_glance(words);
    const Arguments arguments = parse_arguments(words);
    if (arguments.command == nullptr) return {.out = arguments.help};
    formats = formats_of(arguments, words);
    Invocation invocation{arguments.operands, clock_now(), terminal.progress, {formats.out}};
    for (const auto& [format, path] : formats.files) invocation.formats.push_back(format);
    const UnfinishedReports unfinished{formats.files, std::exchange(formats.row_files, {}), words, arguments.operands};
    reply = arguments.action->run(invocation);
  } catch (const ManyMistakes& many) {
    reply = {failure_output({many.all.begin(), many.all.end()}), k_exit_usage};
  } catch (const UsageError& mistake) {
    reply = {failure_output({mistake}), k_exit_usage};
  } catch (const Error& problem) {
    reply = {failure_output({problem}), k_exit_error};
  } catch (const std::exception& surprise) {
    reply = {failure_output({Error{{}, std::string{"unexpected failure: "} + surprise.what()}}), k_exit_error};
  }
  if (reply.code == k_exit_usage && !is_one_of(k_standard_input, words))
    std::ranges::for_each(formats.row_files, discard);
  write_reports(formats.files, reply);
  Printed printed{reply.code, render(reply.output, formats.out, terminal.colour)};
  for (const std::string& notice : reply.output.notices) printed.err += "note: " + redacted(printable(notice)) + "\n";
  for (const Error& error : reply.output.errors) printed.err += error_text(error);
  return printed;
}

}  // namespace tidemark
