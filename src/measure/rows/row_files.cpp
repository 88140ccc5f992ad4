#include "measure/rows/row_files.hpp"

#include <algorithm>
#include <list>

#include "base/draft_file.hpp"
#include "base/files.hpp"
#include "measure/rows/row_writer.hpp"
#include "measure/rows/staged_rows.hpp"

namespace tidemark {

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
  const StagedRows staged{data, wanted, rules};
  std::list<DraftFile> drafts;
  for (const auto& [path, has_failed] : {std::pair{files.failing, true}, {files.passing, false}}) {
    if (path.empty()) continue;
    std::ranges::move(write_row_file(data.engine(), staged.rows(has_failed), path, drafts.emplace_back(path).path()),
                      std::back_inserter(notices));
  }
  for (DraftFile& draft : drafts) draft.publish();
  return staged.counts();
}

}  // namespace tidemark
