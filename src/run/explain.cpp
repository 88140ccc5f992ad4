#include "run/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/status.hpp"
#include "core/tags.hpp"
#include "repository/history.hpp"

namespace tidemark {
namespace {

std::size_t differing_tags(const Tags& a, const Tags& b) { return merged(a, b).size() - common_tags(a, b).size(); }

bool is_variant(const Metric& ours, const std::string& text, const Suite& suite) {
  if (ours.analyzer() == nullptr || !text.starts_with(ours.analyzer()->type)) return false;
  const Metric theirs = Metric::named(text);
  const bool in_suite =
      std::ranges::any_of(suite.checks, [&](const Check& check) { return check.metric().key() == theirs.key(); });
  return !in_suite && theirs.analyzer() == ours.analyzer() &&
         lower(join(theirs.columns(), ",")) == lower(join(ours.columns(), ","));
}

/// Whether the metric may have series with more tags than those that the check judges.
bool may_have_segments(const Suite& suite, const Check& check) {
  return !suite.source || std::ranges::any_of(suite.checks, [&](const Check& other) {
    return other.by.size() > check.by.size() && other.metric().key() == check.metric().key();
  });
}

}  // namespace

std::string near_twin(const CheckContext& context, std::span<const Series> all_series) {
  const Metric& metric = context.check.metric();
  for (const Series& series : all_series) {
    Tags tags = series.tags;
    const bool same_segments =
        std::ranges::all_of(context.check.by, [&](const std::string& column) { return tags.erase(column) > 0; });
    const bool segment_of_ours = std::ranges::any_of(
        context.suite.checks, [&](const Check& check) { return !check.by.empty() && tags.contains(check.by[0]); });
    if (!same_segments || segment_of_ours) continue;
    const std::size_t differences = differing_tags(tags, context.suite.tags);
    const bool twin = lower(series.metric) == lower(metric.text())
                          ? differences == 1
                          : differences == 0 && is_variant(metric, series.metric, context.suite);
    if (twin && !context.rows().points(series.id, before(context.run.time), 1).empty()) {
      return fmt::format("this series is new, while {} has history", format_series({series.metric, series.tags}));
    }
  }
  return {};
}

std::optional<Remedy> remedy_for(const Suite& suite, const Check& check, const Timeline& timeline,
                                 const Finding& finding) {
  if (const Watch* watch = check.watch(); watch != nullptr && finding.by_history)
    return Remedy{MarkKind::baseline, metric_of(check, timeline), !watch->rule.by.empty(), finding.time};
  if (!is_failure(finding.status) || check.condition.leaf() == nullptr) return std::nullopt;
  const bool is_segment = timeline.tags.size() > suite.tags.size();
  const bool has_no_rows = finding.value == 0 && !check.by.empty() && check.metric().unit() == Unit::rows;
  if (has_no_rows || (is_absence(finding.reason) && (is_segment || !suite.source)))
    return Remedy{.mark = MarkKind::retire, .metric = is_segment ? std::nullopt : std::optional{check.metric()}};
  if (!finding.by_history) return std::nullopt;
  return Remedy{MarkKind::baseline, check.metric(), may_have_segments(suite, check), finding.time};
}

}  // namespace tidemark
