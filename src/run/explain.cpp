#include "run/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/location.hpp"
#include "core/status.hpp"
#include "core/tags.hpp"
#include "repository/history.hpp"

namespace tidemark {
namespace {

std::string shell_word(const std::string& text) {
  const bool plain = !text.empty() && std::ranges::all_of(text, [](char c) {
    return is_word(c) || contains("./:=-+@", {&c, 1});
  });
  if (printable(text) != text) return "$'" + printable(replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'")) + "'";
  return plain ? text : "'" + replace_all(text, "'", "'\\''") + "'";
}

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
bool may_have_segments(const CheckContext& context) {
  return !context.suite.source || std::ranges::any_of(context.suite.checks, [&](const Check& other) {
    return other.by.size() > context.check.by.size() && other.metric().key() == context.check.metric().key();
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

std::string accepting_command(const CheckContext& context, const Tags& tags, const Finding& finding,
                              const VerifyOptions& options) {
  const Suite& suite = context.suite;
  const bool has_own_tags = tags.size() > suite.tags.size();
  const bool gone = (is_absence(finding.reason) && (has_own_tags || !suite.source)) ||
                    (finding.value == 0 && !context.check.by.empty() && context.check.metric().unit() == Unit::rows);
  if (!is_failure(finding.status) || context.check.condition.leaf() == nullptr || (!gone && !finding.by_history))
    return {};
  std::string command =
      fmt::format("tidemark mark {} --suite {}", gone ? "retire" : "baseline", shell_word(suite.file));
  if (!options.repository.empty())
    command += " --repo " + (is_url(options.repository) && contains(options.repository, "?")
                                 ? "URL"
                                 : shell_word(without_secrets(options.repository)));
  if (!gone || !has_own_tags) command += " --metric " + shell_word(context.check.metric().text());
  for (const auto& [key, value] : tags) {
    if (!suite.tags.contains(key) || options.tags.contains(key))
      command += " --tag " + shell_word(fmt::format("{}={}", key, value));
  }
  if (gone) return "if it is gone for good: " + command;
  if (may_have_segments(context)) command += " --exact";
  const std::string day = suite.zone.brief(finding.time);
  return fmt::format("if this is the new normal: {} --at {}", command,
                     contains(day, ":") || !suite.every ? iso_time(finding.time) : day);
}

std::string blame_segments(const Finding& total, const Check& segmented, std::span<const Timeline> segments) {
  struct Share {
    const Timeline* segment;
    double move;
  };
  const double direction =
      total.value - (std::isnan(total.expected) ? std::clamp(total.value, total.lower, total.upper) : total.expected);
  std::vector<Share> shares;
  double all_moves = 0;
  bool any_failed = false;
  for (const Timeline& segment : segments) {
    const Finding& finding = segment.findings.back();
    const double move =
        finding.value -
        (std::isnan(finding.expected) ? std::clamp(finding.value, finding.lower, finding.upper) : finding.expected);
    if (!(move * direction > 0)) continue;
    shares.push_back({&segment, move});
    all_moves += move;
    any_failed = any_failed || is_failure(finding.status);
  }
  if (!any_failed) return {};
  std::ranges::stable_sort(shares, std::greater{}, [](const Share& share) { return std::abs(share.move); });
  const Metric& metric = segmented.metric();
  const bool adds_up = metric.is_additive();
  Names named;
  double covered = 0;
  for (const auto& [segment, move] : shares) {
    if (named.size() == 3 || covered / all_moves >= 0.8) break;
    covered += move;
    Tags own;
    for (const std::string& column : segmented.by) own[column] = segment->tags.at(column);
    named.push_back(fmt::format("{} ({}{}{})", format_tags(own), move > 0 ? "+" : "", short_number(move, 3),
                                adds_up ? fmt::format(", {:.0f}%", 100 * move / all_moves) : ""));
  }
  const char* lead =
      adds_up && covered / all_moves >= 0.5 ? "most of the change is in " : "the segments that moved most are ";
  return lead + join(named, ", ");
}

}  // namespace tidemark
