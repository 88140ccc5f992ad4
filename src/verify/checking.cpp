#include "verify/checking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/mistakes.hpp"
#include "core/tags.hpp"
#include "repository/records.hpp"
#include "verify/join.hpp"
#include "verify/judging.hpp"

namespace tidemark {
namespace {

std::vector<Timeline> judge_test(const Scene& scene, const Test& test, const std::string& cursor_name,
                                 const SubjectSource& subjects, std::vector<Judged>& judged) {
  if (test.join != Join::none) {
    std::vector<std::vector<Timeline>> parts;
    for (const Test& part : test.parts)
      parts.push_back(judge_test(scene, part, fmt::format("{}/{}", cursor_name, parts.size()), subjects, judged));
    return join_timelines(test, parts);
  }
  std::vector<Timeline> timelines;
  for (Subject& subject : subjects(test, cursor_name)) {
    timelines.push_back(judge_subject(scene, test, subject));
    judged.push_back({&test, cursor_name, std::move(subject), std::move(timelines.back().cursor)});
  }
  if (timelines.empty()) {
    throw CheckError{
        {{},
         fmt::format("no series of {} has a point up to {}", format_series({test.metric.text(), scene.suite.tags}),
                     scene.suite.zone.brief(scene.run.until)),
         "compare the metric and tags with tidemark history"}};
  }
  return timelines;
}

void end_learning(const Scene& scene, Timestamp deadline, std::vector<Timeline>& timelines) {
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
      finding.message += k_learning_ended + scene.suite.zone.brief(deadline) + ", so its history may have been lost";
    }
  }
}

}  // namespace

CheckOutcome judge_check(const Scene& scene, const SubjectSource& subjects) {
  CheckOutcome outcome;
  try {
    outcome.timelines =
        judge_test(scene, scene.check.test, check_key(scene.suite.name, scene.check.name), subjects, outcome.judged);
  } catch (const CheckError& problem) {
    return {{{scene.suite.tags, {{.time = scene.run.time, .status = Status::error, .message = full_message(problem)}}}},
            {}};
  }
  if (scene.suite.learning_ends) end_learning(scene, *scene.suite.learning_ends, outcome.timelines);
  for (Timeline& timeline : outcome.timelines) {
    std::erase_if(timeline.findings, [](const Finding& finding) { return finding.context_only; });
    for (Finding& finding : timeline.findings) {
      if (finding.status == Status::fail) finding.status = scene.check.level;
    }
  }
  return outcome;
}

}  // namespace tidemark
