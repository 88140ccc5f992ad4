#include "judge/checking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/mistakes.hpp"
#include "core/tags.hpp"
#include "judge/join.hpp"
#include "judge/judging.hpp"
#include "repository/records.hpp"

namespace tidemark {
namespace {

std::vector<Timeline> judge_test(const CheckContext& context, const Condition& condition,
                                 const std::string& cursor_name, const InputSource& inputs,
                                 std::vector<Judged>& judged) {
  if (const auto* join = std::get_if<Join>(&condition.form)) {
    std::vector<std::vector<Timeline>> parts;
    for (const Condition& part : join->parts)
      parts.push_back(judge_test(context, part, fmt::format("{}/{}", cursor_name, parts.size()), inputs, judged));
    return join_timelines(*join, parts);
  }
  const Leaf& leaf = *condition.leaf();
  std::vector<Timeline> timelines;
  for (SeriesInput& input : inputs(leaf, cursor_name)) {
    timelines.push_back(judge_series(context, leaf, input));
    judged.push_back({&leaf, cursor_name, std::move(input), timelines.back().progress});
  }
  if (timelines.empty()) {
    throw CheckError{
        {{},
         fmt::format("no series of {} has a point up to {}", format_series({leaf.metric.text(), context.suite.tags}),
                     context.suite.zone.brief(context.run.until)),
         "compare the metric and tags with tidemark history"}};
  }
  return timelines;
}

void end_learning(const CheckContext& context, Timestamp deadline, std::vector<Timeline>& timelines) {
  // History that is lost is lost for every series. One that learns beside others that have learnt is merely new.
  Timestamp learnt = Timestamp::max();
  for (const Timeline& timeline : timelines) {
    for (const Finding& finding : timeline.findings) {
      if (finding.status != Status::learning) learnt = std::min(learnt, finding.time);
    }
  }
  for (Timeline& timeline : timelines) {
    for (Finding& finding : timeline.findings) {
      if (finding.time <= deadline || finding.time >= learnt) continue;
      finding.status = Status::fail;
      finding.reason = Reason::learning_expired;
      finding.message += k_learning_ended + context.suite.zone.brief(deadline) + ", so its history may have been lost";
    }
  }
}

}  // namespace

CheckOutcome judge_check(const CheckContext& context, const InputSource& inputs) {
  CheckOutcome outcome;
  try {
    outcome.timelines = judge_test(context, context.check.condition, check_key(context.suite.name, context.check.name),
                                   inputs, outcome.judged);
  } catch (const CheckError& problem) {
    return {
        {{context.suite.tags, {{.time = context.run.time, .status = Status::error, .message = full_message(problem)}}}},
        {}};
  }
  if (context.suite.learning_ends) end_learning(context, *context.suite.learning_ends, outcome.timelines);
  for (Timeline& timeline : outcome.timelines) {
    std::erase_if(timeline.findings, [](const Finding& finding) { return finding.context_only; });
    for (Finding& finding : timeline.findings) {
      if (finding.status == Status::fail) finding.status = context.check.level;
      if (context.check.examples == 0) finding.message.drop_cells();
    }
  }
  return outcome;
}

}  // namespace tidemark
