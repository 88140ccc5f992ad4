#include "measure/analyzer/file_batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "data/files/written_number.hpp"
#include "measure/analyzer/planner.hpp"

namespace tidemark {
namespace {

/// Whether the cell makes its column text, whatever the others are.
bool is_plain_word(std::string_view cell) {
  return !parse_number(cell) && !parse_written_number(cell, '.') && !parse_written_number(cell, ',') &&
         !looks_like_time(cell) && !is_null_word(cell) && !is_one_of(lower(trim(cell)), {"true", "false"});
}

std::unique_ptr<Origin> open_files(const SourceFiles& all, const Names& paths) {
  Names notices;
  auto files = all.open(paths, notices);
  if (!notices.empty()) throw Error{{}, "the files differ, or each has something to be said of it"};
  return files;
}

}  // namespace

FileBatch::FileBatch(Engine& engine, const SourceFiles& all, const Names& paths, const std::vector<Request>& requests,
                     MeasureOptions options)
    : data_{engine, all.source(), open_files(all, paths)} {
  options.by_file = true;
  const std::vector<Measured> results = Measurer{data_, options}.measure(requests);
  if (std::ranges::any_of(results, [](const Measured& one) { return one.error.has_value(); })) return;
  Usage usage;
  if (options.slicing) (void)Binder{data_, usage}.millis(options.slicing->time_column);
  for (const Request& request : requests) (void)bind_request(data_, request, {options.now}, usage);
  if (!is_plain(requests, usage)) return;

  std::vector<Measured> of_no_rows;
  of_no_rows.reserve(results.size());
  for (const Measured& result : results) of_no_rows.push_back({.of_no_rows = result.of_no_rows});
  for (const std::string& path : paths) by_file_[path] = of_no_rows;
  for (std::size_t i = 0; i < results.size(); ++i) {
    for (const auto& [group, measurement] : results[i].groups) {
      const Group own{group.period, {group.segment.begin(), group.segment.end() - 1}};
      by_file_.at(data_.file_name(group.segment.back()))[i].groups[own] = measurement;
    }
  }
  leave_out_files_without_words(usage);
}

/// A file's state outlives the others of its batch, so none of them may have settled how it is read.
bool FileBatch::is_plain(const std::vector<Request>& requests, const Usage& usage) const {
  const auto tells_of_columns = [](const Request& request) { return request.metric.unit() == Unit::columns; };
  if (data_.format() != Format::delimited && std::ranges::any_of(requests, tells_of_columns)) return false;
  return data_.notices().empty() && std::ranges::all_of(usage, [&](const auto& used) {
           const Column& column = data_.all_columns()[used.first];
           const Guess& guess = column.guess;
           const bool labels_times = column.kind() == Kind::time && used.second.as_key;
           return !column.stored_type.empty() || (guess.decimal == 0 && guess.order == DateOrder::unknown &&
                                                  guess.doubt == Doubt::none && !guess.huge && !labels_times);
         });
}

/// Alone, a file whose codes happen to be all digits has numbers.
void FileBatch::leave_out_files_without_words(const Usage& usage) {
  const std::string is_word =
      data_.engine().text_function("word", [](std::string_view cell) { return is_plain_word(cell) ? 1.0 : 0.0; });
  Names doubts;
  for (const auto& [index, use] : usage) {
    const Column& column = data_.all_columns()[index];
    if (column.kind() == Kind::text && column.stored_type.empty() && !column.is_forced_text)
      doubts.push_back(fmt::format("max({}({})) = 0", is_word, column.cell()));
  }
  if (doubts.empty()) return;
  const std::string sql = fmt::format("SELECT {} FROM {} GROUP BY 1 HAVING {}", k_file_column, data_.rows_with_files(),
                                      join(doubts, " OR "));
  for (const Row& row : data_.query(sql)) by_file_.erase(data_.file_name(row[0].text()));
}

std::optional<std::vector<Measured>> FileBatch::results_of(const std::string& path) const {
  const auto found = by_file_.find(path);
  return found != by_file_.end() ? std::optional{found->second} : std::nullopt;
}

}  // namespace tidemark
