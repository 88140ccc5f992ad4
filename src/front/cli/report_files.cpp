#include "front/cli/report_files.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "history/open/open_store.hpp"
#include "history/store/store.hpp"

namespace tidemark {
namespace {

std::string report_text(const Output& output, const std::string& format) {
  std::string content = render(output, format, false);
  for (const Error& error : format == "text" ? output.errors : std::vector<Error>{}) content += error_text(error);
  return content;
}

void say_unfinished(const ReportFile& file) {
  try {
    replace_file(file.path,
                 report_text(failure_output({Error{{}, "the run did not finish", "it is still going, or was ended"}}),
                             file.format));
  } catch (const Error&) {
    discard(file.path);  // The real report meets the same obstacle, and says so.
  }
}

}  // namespace

void discard(const std::string& path) {
  try {
    empty_or_remove(path);
  } catch (const Error&) {
    // Writing it fails too, and says so.
  }
}

void refuse_to_overwrite(const std::string& path, const Inputs& inputs) {
  if (looks_like_store(path))
    throw UsageError{{path}, "the report would overwrite this repository", "name another file"};
  if (inputs.includes(path))
    throw UsageError{{path}, "the report would overwrite a file that the command reads", "name another file"};
}

void write_reports(const std::vector<ReportFile>& files, Reply& reply) {
  if (files.empty()) return;
  Inputs read;
  for (const std::string& input : reply.inputs) read.add_argument(input);
  for (const auto& [format, path] : files) {
    try {
      refuse_to_overwrite(path, read);  // This run may have created a repository there.
      replace_file(path, report_text(reply.output, format));
    } catch (const UsageError& refusal) {
      reply.output.errors.push_back(refusal);
      reply.code = k_exit_error;
    } catch (const Error& problem) {
      discard(path);
      reply.output.errors.push_back(problem);
      reply.code = k_exit_error;
    }
  }
}

UnfinishedReports::UnfinishedReports(const std::vector<ReportFile>& files, const Names& row_files, const Names& words,
                                     const Names& operands) {
  std::vector<ReportFile> earlier;
  std::ranges::copy_if(files, std::back_inserter(earlier), [](const ReportFile& file) {
    return !file_head(file.path, 1).empty() && !standard_stream_at(file.path);
  });
  // What a suite reads is not known yet if it comes through a pipe, and might be one of these files.
  const auto is_pipe = [](const std::string& word) {
    std::error_code ignored;
    return std::filesystem::is_fifo(word, ignored);
  };
  const bool suite_is_piped =
      is_one_of(words.at(0), {"verify", "backfill", "backtest"}) && is_one_of(k_standard_input, operands);
  if (suite_is_piped || std::ranges::any_of(words, is_pipe)) return;
  std::ranges::for_each(row_files, discard);
  if (earlier.empty()) return;
  // Only that holds against SIGKILL. But gauges and pages are read at any time, and must not flicker with each run.
  for (const ReportFile& file : earlier) {
    if (file.format != "prometheus" && words.at(0) == "verify") say_unfinished(file);
  }
  on_interrupt_.emplace([earlier] { std::ranges::for_each(earlier, say_unfinished); });
}

}  // namespace tidemark
