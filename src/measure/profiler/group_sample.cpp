#include "measure/profiler/group_sample.hpp"

#include <algorithm>

namespace tidemark {

GroupSample::GroupSample(std::size_t columns) : counts(columns) {
  while (filling_.size() < columns) cells.columns.emplace_back(filling_.emplace_back(std::make_shared<CodedCells>()));
}

GroupSample::GroupSample(const FirstRows& whole_table) {
  for (const auto& column : whole_table.columns) cells.columns.emplace_back(column);
  rows_.reserve(whole_table.hashes.size());
  for (const std::int64_t hash : whole_table.hashes) add_hash(hash);
}

void GroupSample::add_hash(std::int64_t hash) {
  ++rows_[hash];
  cells.row_ids.push_back(static_cast<TextId>(hash));
}

void GroupSample::add_row(ValueRow row) {
  add_hash(std::get<std::int64_t>(row[0]));
  for (std::size_t i = 1; i < row.size(); ++i) {
    const auto* cell = std::get_if<std::string_view>(&row[i]);
    filling_[i - 1]->add(cell != nullptr ? std::optional{*cell} : std::nullopt);
  }
}

void GroupSample::add_count(ValueRow row) {
  counts.at(static_cast<std::size_t>(number_of(row[0]).value()) - 1).add(text_of(row[1]), number_of(row[2]).value());
}

void GroupSample::count_rows(TableProfile& table) const {
  table.sampled = static_cast<double>(cells.rows());
  table.distinct = static_cast<double>(rows_.size());
  table.all_twice = std::ranges::all_of(rows_, [](const auto& row) { return row.second % 2 == 0; });
}

// A sample takes the hashes that end in most zeros, so those are ranked first, and are in a sample of any rate.
std::vector<std::uint32_t> GroupSample::row_marks() const {
  std::vector<std::uint32_t> marks;
  marks.reserve(rows_.size());
  for (const auto& [hash, count] : rows_) {
    std::uint32_t reversed = 0;
    for (unsigned bit = 0; bit < 32; ++bit) reversed = reversed << 1U | (static_cast<std::uint32_t>(hash) >> bit & 1U);
    marks.push_back(reversed);
  }
  const auto end = marks.begin() + static_cast<std::ptrdiff_t>(std::min(marks.size(), k_row_marks));
  std::ranges::partial_sort(marks, end);
  return {marks.begin(), end};
}

}  // namespace tidemark
