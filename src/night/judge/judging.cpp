#include "night/judge/judging.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "history/ledger/history.hpp"
#include "history/ledger/incidents.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"
#include "logic/strategy/settling.hpp"
#include "night/judge/clean_history.hpp"
#include "night/judge/windows.hpp"

namespace tidemark {
namespace {

/// A judge rule on all the candidates in one pass. That is far quicker than on each alone, but possible only where no
/// mark or `history` key gives each point a history of its own.
class SlidingRule {
 public:
  SlidingRule(const CheckContext& context, const JudgeTest& test, const SeriesInput& input)
      : test_{test},
        points_{points_with_lead(context, input, Timestamp::min(), test.rule.points_needed())},
        checks_{test.rule.evaluate(points_)} {}

  [[nodiscard]] Finding at(Timestamp time) const {
    const auto earlier =
        static_cast<std::size_t>(std::ranges::lower_bound(points_, time, {}, &Point::time) - points_.begin());
    const std::size_t needed = test_.points_needed({});
    return earlier < needed ? still_learning(earlier, needed) : test_.finding_of(checks_[earlier - needed]);
  }

 private:
  const JudgeTest& test_;
  std::vector<Point> points_;
  std::vector<RuleCheck> checks_;
};

/// Judges one candidate after another, oldest first.
class PointJudge {
 public:
  PointJudge(const CheckContext& context, const Leaf& leaf, const SeriesInput& input)
      : context_{context}, leaf_{leaf}, input_{input} {
    const auto* rule = leaf.find<JudgeTest>();
    if (rule != nullptr && !leaf.history.given && marks_of(context, input.id).empty())
      sliding_.emplace(context, *rule, input);
    const auto needs_history = [&](const Test& test) { return kind_of(test).reads_history && !slides(test); };
    if (std::ranges::any_of(leaf.tests, needs_history)) history_.emplace(context, leaf, input);
    if (const auto* anomaly = leaf.find<AnomalyTest>())
      replay_ = anomaly->strategy.detector->replay(context.suite.measures(leaf) ? SeriesKind::gauge
                                                                                : context.ledger.kind_of(input.id));
    if (leaf.find<SchemaTest>() == nullptr) return;
    for (const Owner& owner : context.ledger.all<Owner>(input.id))
      coarse_through_ = owner.coarse_through.value_or(coarse_through_);
  }

  Finding judge(const Candidate& candidate) {
    const Measurement& measured = candidate.measurement;
    if (!measured.defined()) return without_value(candidate);
    Finding finding{.time = candidate.time, .value = measured.value, .broken_rows = measured.broken_rows};
    Evidence evidence = evidence_for(candidate);
    for (const Test& test : leaf_.tests) {
      Finding part = slides(test) ? sliding_->at(candidate.time) : hold(test, evidence);
      if (part.has_settled && is_acknowledged(candidate.time)) {
        evidence.may_settle = false;
        part = hold(test, evidence);
      }
      combine(finding, std::move(part));
    }
    if (finding.message.empty() && leaf_.find<WindowTest>() == nullptr)
      finding.message = std::isnan(measured.value) ? "recorded" : short_number(measured.value);
    finding.message.add_clause(measured.remark);
    if (!is_failure(finding.status)) return finding;
    if (finding.began)
      finding.message.add_clause(
          describe_run(labels_at(context_.ledger, history_tags(*finding.began), *finding.began)));
    if (finding.broken_rows > 0) finding.message.add_clause("broken by " + counted(finding.broken_rows, "row"));
    if (history_) history_->note_failure(finding);
    return finding;
  }

 private:
  [[nodiscard]] Finding without_value(const Candidate& candidate) const {
    const std::string& reason = candidate.measurement.reason;
    if (leaf_.passes_without_rows && candidate.measurement.wants_rows)
      return {.time = candidate.time, .message = "it passes only because " + reason};
    const bool passes =
        leaf_.without_value == WithoutValue::is_noted || leaf_.without_value == WithoutValue::is_noted_even_on_error;
    return {.time = candidate.time,
            .status = passes ? Status::pass : Status::fail,
            .reason = passes                                       ? Reason::within
                      : leaf_.without_value == WithoutValue::fails ? Reason::no_value
                                                                   : Reason::unexpected,
            .message = "no value: " + reason};
  }

  /// Whether someone has called a failure of the series a known fault, recently enough to have meant its shift.
  [[nodiscard]] bool is_acknowledged(Timestamp time) const {
    const Ledger& ledger = context_.ledger;
    const auto is_its = [&](const Failure& failure) {
      return failure.id.check == context_.check.id && failure.id.tags == input_.tags &&
             time - failure.since <= settling::k_old_level_passes;
    };
    return std::ranges::any_of(ledger.all<StoredAcknowledgement>(ledger.run_series(context_.suite.tags)),
                               [&](const StoredAcknowledgement& stored) {
                                 return stored.acknowledgement.answer == Answer::known &&
                                        std::ranges::any_of(stored.acknowledgement.failures, is_its);
                               });
  }

  [[nodiscard]] bool slides(const Test& test) const { return sliding_ && std::holds_alternative<JudgeTest>(test); }

  /// Those of the series from which the point at this time came.
  [[nodiscard]] const Tags& history_tags(Timestamp time) const {
    return history_ ? history_->tags_at(time) : input_.tags;
  }

  Evidence evidence_for(const Candidate& candidate) {
    Evidence evidence{.metric = leaf_.metric,
                      .point = {candidate.time, candidate.measurement.value},
                      .structure = candidate.measurement.structure,
                      .min_points = leaf_.history.min_points,

                      .replay = replay_.get(),
                      .key = context_.suite.pseudonyms.key()};
    if (history_) {
      history_->advance_to(candidate.time);
      evidence.history = history_->points();
      evidence.earlier_structures = history_->structures();
      evidence.is_last_coarse = !evidence.history.empty() && evidence.history.back().time <= coarse_through_;
    }
    return evidence;
  }

  const CheckContext& context_;
  const Leaf& leaf_;
  const SeriesInput& input_;
  std::unique_ptr<Replay> replay_;
  std::optional<SlidingRule> sliding_;
  std::optional<CleanHistory> history_;
  Timestamp coarse_through_ = Timestamp::min();
};

}  // namespace

std::string describe_run(const Tags& labels) { return labels.empty() ? "" : "it began with " + format_tags(labels); }

Timeline judge_series(const CheckContext& context, const Leaf& leaf, const SeriesInput& input) {
  Timeline timeline{input.tags};
  std::vector<Finding>& findings = timeline.findings;
  findings.reserve(input.candidates.size() + input.absences.size());
  if (input.candidates.empty()) return {input.tags, input.absences};
  PointJudge judge{context, leaf, input};
  for (const Candidate& candidate : input.candidates) {
    findings.push_back(judge.judge(candidate));
    // While a gap is allowed, the newest point stays the answer: a failure does not pass by growing old.
    findings.back().was_judged = findings.size() <= input.already_judged;
    findings.back().context_only = findings.back().was_judged && findings.size() < input.candidates.size();
  }
  const auto first_absence = findings.insert(findings.end(), input.absences.begin(), input.absences.end());
  std::ranges::inplace_merge(findings, first_absence, {}, &Finding::time);

  if (!context.suite.measures(leaf)) timeline.progress.through = input.candidates.back().time;
  if (const auto* window = leaf.find<WindowTest>()) apply_window(context, *window, input, timeline);
  return timeline;
}

}  // namespace tidemark
