#include "night/run/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "history/ledger/history.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

/// Whether the metric may have series with more tags than those that the check judges.
bool may_have_segments(const Suite& suite, const Check& check) {
  return !suite.source || std::ranges::any_of(suite.checks, [&](const Check& other) {
    return other.by.size() > check.by.size() && other.metric().key() == check.metric().key();
  });
}

}  // namespace

std::optional<Remedy> remedy_for(const Suite& suite, const Check& check, const Timeline& timeline,
                                 const Finding& finding) {
  if (finding.nature == Nature::news) return std::nullopt;
  if (timeline.signal)
    return Remedy{MarkKind::baseline, timeline.signal->metric, !check.segment_columns().empty(), finding.time};
  if (!is_failure(finding.status) || check.condition.leaf() == nullptr) return std::nullopt;
  const bool is_segment = timeline.tags.size() > suite.tags.size();
  const bool has_no_rows = finding.value == 0 && !check.by.empty() && check.metric().unit() == Unit::rows;
  if (has_no_rows || (is_absence(finding.reason) && (is_segment || !suite.source)))
    return Remedy{.mark = MarkKind::retire, .metric = is_segment ? std::nullopt : std::optional{check.metric()}};
  // A baseline on a branch that is judged by another would only leave it without history.
  const std::optional<Tags>& judged_by = check.condition.leaf()->history.tags;
  if (!finding.by_history || (judged_by && !has_tags(timeline.tags, *judged_by))) return std::nullopt;
  return Remedy{MarkKind::baseline, check.metric(), may_have_segments(suite, check),
                finding.began.value_or(finding.time)};
}

}  // namespace tidemark
