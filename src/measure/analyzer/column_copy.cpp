#include "measure/analyzer/column_copy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace tidemark {
namespace {

/// Fewer are read faster than they are copied.
constexpr std::size_t k_jobs_worth_a_copy = 8;
/// Of the files. The copy takes some times as much, and spills past the memory limit.
constexpr double k_most_bytes_copied = 64e6;
/// Planning a query takes the longer the wider its table is, so a wide copy is read in slices.
constexpr std::size_t k_slice_columns = 32;

std::string selection_of(const std::set<const Column*>& columns) {
  Names selected;
  for (const Column* column : columns) {
    // A table would give a column without values a type, and comparisons with any other would fail.
    selected.push_back(column->kind() == Kind::empty ? "NULL AS " + column->value() : column->value());
    selected.push_back(column->cell());
  }
  return join(selected, ", ");
}

}  // namespace

ColumnCopy::ColumnCopy(Dataset& data, std::vector<const Job*> jobs, std::vector<const Column*> common)
    : data_{data}, jobs_{std::move(jobs)}, common_{std::move(common)} {
  // Such a query may read any column.
  std::erase_if(jobs_, [](const Job* job) { return job->plan.query_is_correlated || job->used.empty(); });
  const auto columns = static_cast<double>(data.columns().size());
  const double fitting =
      std::min(columns, columns * k_most_bytes_copied / (static_cast<double>(data.file_bytes()) + 1));
  most_columns_ = static_cast<std::size_t>(fitting);
  if (jobs_.size() < k_jobs_worth_a_copy || data.file_count() == 0 ||
      fitting < std::min<double>(columns, k_jobs_worth_a_copy))
    jobs_.clear();
}

std::set<const Column*> ColumnCopy::columns_of(const Job& job) const {
  std::set<const Column*> columns{job.used.begin(), job.used.end()};
  columns.insert(job.by.begin(), job.by.end());
  columns.insert(common_.begin(), common_.end());
  return columns;
}

void ColumnCopy::fill(Copy& copy, const std::string& rows, JobIterator first, std::size_t most_columns,
                      const Copy* within) const {
  copy = {};
  std::set<const Column*> wanted;
  for (auto job = first; job != jobs_.end() && (job == first || wanted.size() < most_columns); ++job) {
    std::set<const Column*> own = columns_of(**job);
    if (within != nullptr && !within->has(own)) break;
    wanted.merge(own);
  }
  copy.table = std::make_unique<ScratchTable>(data_.engine(), "SELECT " + selection_of(wanted) + " FROM " + rows);
  copy.columns = std::move(wanted);
}

std::string ColumnCopy::rows_for(const Job& job) {
  const auto place = std::ranges::find(jobs_, &job);
  if (place == jobs_.end()) return data_.rows();
  const std::set<const Column*> own = columns_of(job);
  if (!of_files_.has(own)) fill(of_files_, data_.rows(), place, most_columns_, nullptr);
  const bool is_wide = of_files_.columns.size() > 2 * k_slice_columns;
  if (is_wide && !slice_.has(own)) fill(slice_, of_files_.table->name(), place, k_slice_columns, &of_files_);
  return fmt::format("(SELECT {} FROM {})", selection_of(own), (is_wide ? slice_ : of_files_).table->name());
}

}  // namespace tidemark
