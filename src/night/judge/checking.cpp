#include "night/judge/checking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/mistakes.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"
#include "night/judge/join.hpp"
#include "night/judge/judging.hpp"

namespace tidemark {
namespace {

class ConditionJudge {
 public:
  ConditionJudge(const CheckContext& context, const InputSource& inputs, std::vector<SeriesCursor>& cursors)
      : context_{context}, inputs_{inputs}, cursors_{cursors} {}

  std::vector<Timeline> judge(const Condition& condition, const CursorId& id) {
    return condition.leaf() != nullptr ? judge(*condition.leaf(), id) : judge(std::get<Join>(condition.form), id);
  }

 private:
  std::vector<Timeline> judge(const Join& join, const CursorId& id) {
    std::vector<std::vector<Timeline>> parts;
    parts.reserve(join.parts.size());
    for (const Condition& part : join.parts) parts.push_back(judge(part, id.part(parts.size())));
    return join_timelines(join, parts);
  }

  std::vector<Timeline> judge(const Leaf& leaf, const CursorId& id) {
    std::vector<Timeline> timelines;
    for (const SeriesInput& input : inputs_(leaf, id)) {
      const Progress& progress = timelines.emplace_back(judge_series(context_, leaf, input)).progress;
      if (!progress.empty()) cursors_.push_back({&leaf.metric, input.tags, {id, context_.run.time, progress}});
    }
    if (!timelines.empty()) return timelines;
    const Suite& suite = context_.suite;
    throw CheckError{
        {{},
         fmt::format("no series of {} has a point up to {}", format_series({leaf.metric.text(), suite.tags}),
                     suite.zone.brief(context_.run.until)),
         suite.source ? "tidemark verify measures it" : "compare the metric and tags with tidemark history"}};
  }

  const CheckContext& context_;
  const InputSource& inputs_;
  std::vector<SeriesCursor>& cursors_;
};

/// History that is lost is lost for every series. One that learns beside others that have learnt is merely new.
Timestamp first_learnt(const std::vector<Timeline>& timelines) {
  Timestamp learnt = Timestamp::max();
  for (const Timeline& timeline : timelines) {
    for (const Finding& finding : timeline.findings) {
      if (finding.status != Status::learning) learnt = std::min(learnt, finding.time);
    }
  }
  return learnt;
}

void end_learning(const Zone& zone, Timestamp deadline, std::vector<Timeline>& timelines) {
  const Timestamp learnt = first_learnt(timelines);
  for (Timeline& timeline : timelines) {
    for (Finding& finding : timeline.findings) {
      if (finding.time <= deadline || finding.time >= learnt) continue;
      finding.status = Status::fail;
      finding.reason = Reason::learning_expired;
      finding.message.add_clause("max_learning ended on " + zone.brief(deadline) +
                                 ", so its history may have been lost");
    }
  }
}

void apply_check_keys(const Suite& suite, const Check& check, Timeline& timeline) {
  std::erase_if(timeline.findings, [](const Finding& finding) { return finding.context_only; });
  for (Finding& finding : timeline.findings) {
    if (finding.status == Status::fail) finding.status = check.level;
    if (is_failure(finding.status)) finding.message.add_clause(suite.pseudonyms.explain(timeline.tags));
    if (check.examples == 0) finding.message.drop_cells();
  }
}

}  // namespace

bool CheckOutcome::has_judged(const Names& columns) const {
  const auto is_lost = [&](const std::string& column) { return is_one_of(lower(column), lost_columns); };
  return evaluated && !is_idle && (columns.empty() || (saw_columns && std::ranges::none_of(columns, is_lost)));
}

CheckOutcome judge_check(const CheckContext& context, const InputSource& inputs) {
  const Suite& suite = context.suite;
  CheckOutcome outcome;
  try {
    outcome.timelines =
        ConditionJudge{context, inputs, outcome.cursors}.judge(context.check.condition, {context.check.id});
  } catch (const CheckError& problem) {
    return failed_outcome(suite, context.run.time, Reason::not_evaluated, problem);
  }
  apply_suite_keys(context, outcome.timelines);
  return outcome;
}

void apply_suite_keys(const CheckContext& context, std::vector<Timeline>& timelines) {
  if (context.suite.learning_ends) end_learning(context.suite.zone, *context.suite.learning_ends, timelines);
  for (Timeline& timeline : timelines) apply_check_keys(context.suite, context.check, timeline);
}

CheckOutcome failed_outcome(const Suite& suite, Timestamp time, Reason reason, const Error& problem) {
  const Finding finding{.time = time, .status = Status::error, .reason = reason, .message = problem_and_hint(problem)};
  return {.timelines = {{suite.tags, {finding}}}, .evaluated = false};
}

}  // namespace tidemark
