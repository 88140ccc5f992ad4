#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <span>

#include "logic/model/blame.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"
#include "night/run/days_off.hpp"
#include "night/run/run.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_segments_named = 3;

/// How far the value is from what was expected or, without that, from its bounds.
double move_of(const Finding& finding) {
  return finding.value -
         (std::isnan(finding.expected) ? std::clamp(finding.value, finding.lower, finding.upper) : finding.expected);
}

/// Names the segments that account for most of a total's move. Empty unless some of them failed too.
std::string blame_segments(const Finding& total, const CheckFindings& segmented) {
  const std::vector<Timeline>& segments = segmented.outcome.timelines;
  std::vector<double> moves;
  double along = 0;
  bool has_failed = false;
  for (const Timeline& segment : segments) {
    const double move = moves.emplace_back(move_of(segment.findings.back()));
    if (!(move * move_of(total) > 0)) continue;
    along += move;
    has_failed = has_failed || is_failure(segment.findings.back().status);
  }
  if (!has_failed) return {};
  const Blame guilty = blame(along, moves, k_most_segments_named);
  const bool adds_up = segmented.check->metric().is_additive();
  Names named;
  for (const std::size_t place : guilty.parts) {
    Tags own;
    for (const std::string& column : segmented.check->by) own[column] = segments[place].tags.at(column);
    const double move = moves[place];
    named.push_back(fmt::format("{} ({}{}{})", format_tags(own), move > 0 ? "+" : "", short_number(move, 3),
                                adds_up ? fmt::format(", {:.0f}%", 100 * move / along) : ""));
  }
  const bool is_most = adds_up && guilty.share >= 0.5;
  return (is_most ? "most of the change is in " : "the segments that moved most are ") + join(named, ", ");
}

/// Where a total and its segments fail together, the total's message says which of them explain it.
void name_segments(CheckFindings& total, const std::vector<CheckFindings>& all) {
  Finding& finding = total.outcome.timelines[0].findings.back();
  if (!total.check->by.empty() || !is_failure(finding.status)) return;
  std::set<std::string> said;
  for (const CheckFindings& other : all) {
    if (other.check->by.empty() || other.check->metric().key() != total.check->metric().key()) continue;
    const std::string clause = blame_segments(finding, other);
    if (said.insert(clause).second) finding.message.add_clause(clause);
  }
}

}  // namespace

Run weigh(Run run) {
  excuse_missing_values(run);
  name_quiet_window(run);
  if (!run.suite->source) return run;
  for (CheckFindings& findings : run.checks) name_segments(findings, run.checks);
  return run;
}

}  // namespace tidemark
