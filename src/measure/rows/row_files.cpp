#include "measure/rows/row_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "base/draft_file.hpp"
#include "base/files.hpp"
#include "measure/rows/csv_rows.hpp"
#include "measure/rows/row_writer.hpp"
#include "measure/rows/staged_rows.hpp"

namespace tidemark {
namespace {

/// CSV has no types to choose, so each row can go to its file as it comes.
RowCounts write_in_one_scan(const MarkedRows& marked, const RowFiles& files, Names& notices) {
  DraftFile failing_draft{files.failing};
  DraftFile passing_draft{files.passing};
  OutputRows rows = marked.output("(" + marked.select({}) + ")", {});
  CsvRows passing{files.passing, passing_draft.path(), rows.columns};
  rows.columns.push_back(MarkedRows::failed_rules());
  CsvRows failing{files.failing, failing_draft.path(), rows.columns};
  Engine& engine = marked.engine();
  engine.stream(fmt::format("SELECT CAST({0} AS BIGINT), CASE WHEN {0} THEN {1} ELSE {2} END{3}",
                            MarkedRows::k_has_failed, failing.line_sql(engine), passing.line_sql(engine), rows.from),
                [&](const RowView& row) { (row.number(0) == 1 ? failing : passing).add(row.text(1).value_or("")); });
  for (CsvRows* csv : {&failing, &passing}) std::ranges::move(csv->finish(), std::back_inserter(notices));
  failing_draft.publish();
  passing_draft.publish();
  return {failing.rows(), passing.rows()};
}

RowCounts write_in_two_scans(const MarkedRows& marked, const RowFiles& files, Names& notices) {
  const OneMoment moment{marked.engine()};
  const StagedRows staged{marked, files};
  std::list<DraftFile> drafts;
  for (const auto& [path, rows] : {std::pair{files.failing, &staged.failing()}, {files.passing, &staged.passing()}}) {
    if (path.empty()) continue;
    std::ranges::move(write_row_file(marked.engine(), *rows, path, drafts.emplace_back(path).path()),
                      std::back_inserter(notices));
  }
  const RowCounts counts = staged.counts();
  for (DraftFile& draft : drafts) draft.publish();
  return counts;
}

}  // namespace

Names RowFiles::paths() const {
  Names given{failing, passing};
  std::erase(given, "");
  return given;
}

void RowFiles::require_formats() const { std::ranges::for_each(paths(), require_row_format); }

void RowFiles::remove() const { std::ranges::for_each(paths(), empty_or_remove); }

RowCounts write_rows(Dataset& data, const std::string& wanted, const std::vector<RowRule>& rules, const RowFiles& files,
                     Names& notices) {
  std::ranges::move(data.read_exactly(), std::back_inserter(notices));
  const MarkedRows marked{data, wanted, rules};
  const bool takes_one_scan = files.paths().size() == 2 && std::ranges::none_of(files.paths(), has_types);
  return (takes_one_scan ? write_in_one_scan : write_in_two_scans)(marked, files, notices);
}

}  // namespace tidemark
