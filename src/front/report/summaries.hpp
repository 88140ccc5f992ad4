#pragma once

#include "front/app/backfill.hpp"
#include "front/app/init.hpp"
#include "front/app/lint.hpp"
#include "front/app/mark.hpp"
#include "front/app/record.hpp"
#include "front/report/output.hpp"
#include "front/report/page.hpp"
#include "history/ledger/maintenance.hpp"
#include "night/rollup/rollup.hpp"

namespace tidemark {

// The outputs that say in a few lines what a command has done.

[[nodiscard]] Output init_output(const Initialised& result, const std::string& file);
[[nodiscard]] Output lint_output(const std::vector<LintedFile>& files);
[[nodiscard]] Output backfill_output(const BackfillResult& result, bool dry_run);
[[nodiscard]] Output record_output(const Recorded& recorded);
[[nodiscard]] Output marks_output(const MarkResult& result, bool cleared);
[[nodiscard]] Output rollup_output(const RollupResult& result, const Zone& zone);
/// `lead` comes before the counts, such as "removed".
[[nodiscard]] Output counts_output(const std::string& lead, const Counts& counts);
/// `file` is empty where the page goes to standard output.
[[nodiscard]] Output page_output(Page page, const std::string& file, Names notices);

}  // namespace tidemark
