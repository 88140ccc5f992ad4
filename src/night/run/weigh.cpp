#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"
#include "night/run/run.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_segments_named = 3;
constexpr double k_enough_explained = 0.8;

/// How far the value is from what was expected or, without that, from its bounds.
double move_of(const Finding& finding) {
  return finding.value -
         (std::isnan(finding.expected) ? std::clamp(finding.value, finding.lower, finding.upper) : finding.expected);
}

/// Those that moved as the total did, the farthest first.
std::vector<const Timeline*> moved_along(const Finding& total, std::span<const Timeline> segments) {
  std::vector<const Timeline*> moved;
  for (const Timeline& segment : segments) {
    if (move_of(segment.findings.back()) * move_of(total) > 0) moved.push_back(&segment);
  }
  std::ranges::stable_sort(moved, std::greater{},
                           [](const Timeline* segment) { return std::abs(move_of(segment->findings.back())); });
  return moved;
}

/// Names the segments that account for most of a total's move. Empty unless some of them failed too.
std::string blame_segments(const Finding& total, const CheckFindings& segmented) {
  const std::vector<const Timeline*> moved = moved_along(total, segmented.outcome.timelines);
  if (std::ranges::none_of(moved, [](const Timeline* segment) { return is_failure(segment->findings.back().status); }))
    return {};
  double all_moves = 0;
  for (const Timeline* segment : moved) all_moves += move_of(segment->findings.back());
  const bool adds_up = segmented.check->metric().is_additive();
  Names named;
  double covered = 0;
  for (const Timeline* segment : moved) {
    if (named.size() == k_most_segments_named || covered / all_moves >= k_enough_explained) break;
    const double move = move_of(segment->findings.back());
    covered += move;
    Tags own;
    for (const std::string& column : segmented.check->by) own[column] = segment->tags.at(column);
    named.push_back(fmt::format("{} ({}{}{})", format_tags(own), move > 0 ? "+" : "", short_number(move, 3),
                                adds_up ? fmt::format(", {:.0f}%", 100 * move / all_moves) : ""));
  }
  const bool is_most = adds_up && covered / all_moves >= 0.5;
  return (is_most ? "most of the change is in " : "the segments that moved most are ") + join(named, ", ");
}

/// Where a total and its segments fail together, the total's message says which of them explain it.
void name_segments(CheckFindings& total, const std::vector<CheckFindings>& all) {
  Finding& finding = total.outcome.timelines[0].findings.back();
  if (!total.check->by.empty() || !is_failure(finding.status)) return;
  std::set<std::string> said;
  for (const CheckFindings& other : all) {
    if (other.check->by.empty() || other.check->metric().key() != total.check->metric().key()) continue;
    const std::string blame = blame_segments(finding, other);
    if (said.insert(blame).second) finding.message.add_clause(blame);
  }
}

}  // namespace

Run weigh(Run run) {
  if (!run.suite->source) return run;
  for (CheckFindings& findings : run.checks) name_segments(findings, run.checks);
  return run;
}

}  // namespace tidemark
