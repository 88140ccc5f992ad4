#include "front/app/next_steps.hpp"

#include <optional>
#include <set>

#include "base/files.hpp"
#include "front/app/accept.hpp"
#include "front/app/command_line.hpp"
#include "night/run/explain.hpp"

namespace tidemark {
namespace {

RepositoryOptions where_of(const Suite& suite, const VerifyOptions& given) {
  RepositoryOptions where{given.repository, suite.file, given.timezone, given.tags};
  if (suite.file == k_standard_input)  // Which cannot be read again.
    where = {choose_repository(given.repository, &suite).text(),
             {},
             suite.zone.name() == "UTC" ? "" : suite.zone.name(),
             suite.tags};
  if (!suite.table.empty()) where.tags[k_table_tag] = suite.table;
  if (suite.needs_source && suite.tags.contains(k_source_tag)) where.tags[k_source_tag] = suite.tags.at(k_source_tag);
  return where;
}

std::optional<MarkOptions> mark_for(const Suite& suite, const Check& check, const Timeline& timeline,
                                    const VerifyOptions& given) {
  const std::optional<Remedy> remedy = remedy_for(suite, check, timeline, timeline.worst());
  if (!remedy) return std::nullopt;
  MarkOptions options{.mark = remedy->mark, .where = where_of(suite, given), .exact = remedy->exact};
  for (const auto& [name, value] : timeline.tags) {
    if (!suite.tags.contains(name)) options.where.tags[name] = value;
  }
  if (remedy->metric) options.metrics = {remedy->metric->text()};
  if (remedy->at) {
    const bool is_day = suite.every && suite.zone.period_start(*remedy->at, {.days = 1}) == *remedy->at;
    options.at = is_day ? suite.zone.brief(*remedy->at) : iso_time(*remedy->at);
  }
  return options;
}

/// Nothing also for a failure that this run did not look at.
std::optional<MarkOptions> mark_for(const Run& run, const FailureId& failure, const VerifyOptions& given) {
  for (const CheckFindings& findings : run.checks) {
    if (findings.check->id != failure.check) continue;
    for (const Timeline& timeline : findings.outcome.timelines) {
      if (timeline.tags == failure.tags && metric_of(*findings.check, timeline).key() == failure.metric)
        return mark_for(*run.suite, *findings.check, timeline, given);
    }
  }
  return std::nullopt;
}

NextStep marking(const MarkOptions& options) {
  return {"mark", options.mark == MarkKind::retire ? "if it is gone for good" : "if this is the new normal",
          command_line(options)};
}

/// The one mark that retires all the series of the incident. Nothing if there is none.
std::optional<MarkOptions> retiring(const Run& run, const Incident& incident, const VerifyOptions& given) {
  std::optional<MarkOptions> joint;
  for (const Failure& failure : incident.failures) {
    const std::optional<MarkOptions> mark = mark_for(run, failure.id, given);
    if (!mark || mark->mark != MarkKind::retire || (joint && mark->where.tags != joint->where.tags))
      return std::nullopt;
    if (!joint) joint = mark;
    if (!mark->metrics.empty() && !joint->metrics.empty() && !is_one_of(mark->metrics[0], joint->metrics))
      joint->metrics.push_back(mark->metrics[0]);
  }
  return joint;
}

/// Where one series fails a test whose history begins anew at a baseline, as that of Deequ's strategies does.
std::optional<MarkOptions> restarting(const Run& run, const Incident& incident, const VerifyOptions& given) {
  if (incident.failures.size() != 1 || incident.failures[0].is_signal()) return std::nullopt;
  const FailureId& failure = incident.failures[0].id;
  const auto check = std::ranges::find(run.suite->checks, failure.check, &Check::id);
  const Leaf* leaf = check != run.suite->checks.end() ? check->condition.leaf() : nullptr;
  const auto* anomaly = leaf != nullptr ? leaf->find<AnomalyTest>() : nullptr;
  if (anomaly == nullptr || anomaly->strategy.detector->outlives_baselines()) return std::nullopt;
  const std::optional<MarkOptions> mark = mark_for(run, failure, given);
  return mark && mark->mark == MarkKind::baseline ? mark : std::nullopt;
}

}  // namespace

NextStep step_for(const Suite& suite, const Check& check, const Timeline& timeline, const VerifyOptions& given) {
  const std::optional<MarkOptions> mark = mark_for(suite, check, timeline, given);
  return mark ? marking(*mark) : NextStep{};
}

std::vector<NextStep> steps_for(const Run& run, const IncidentView& incident, const VerifyOptions& given) {
  // Nothing is stored that a command could refer to.
  if (given.dry_run || choose_repository(given.repository, run.suite).is(Address::Kind::memory) || incident.resolved)
    return {};
  std::vector<NextStep> steps = answers_to(incident, where_of(*run.suite, given));
  if (incident.is_answered()) return steps;
  if (const auto mark = retiring(run, incident.incident, given)) steps.insert(steps.begin(), marking(*mark));
  if (const auto mark = restarting(run, incident.incident, given))
    steps.push_back({"mark", "to start its history afresh", command_line(*mark)});
  return steps;
}

std::vector<NextStep> answers_to(const IncidentView& view, const RepositoryOptions& where) {
  const Incident& incident = view.incident;
  const auto is_news = [](const Failure& failure) { return failure.nature == Nature::news; };
  if (view.state >= IncidentState::accepted || incident.status() == Status::error ||
      std::ranges::all_of(incident.failures, is_news))
    return {};
  std::vector<NextStep> steps;
  if (!view.is_answered())
    steps.push_back(
        {"ack", "if it is a fault that is known", command_line(AckOptions{.id = incident.id, .where = where})});
  if (incident.can_be_accepted())
    steps.push_back({"accept", "if it is meant", command_line(AcceptOptions{.ids = {incident.id}, .where = where})});
  return steps;
}

}  // namespace tidemark
