#include "front/app/next_steps.hpp"

#include <optional>
#include <set>

#include "base/files.hpp"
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
  return {options.mark == MarkKind::retire ? "if it is gone for good" : "if this is the new normal",
          command_line(options)};
}

/// Gathers the marks that an incident's failures need, for as long as one command can set them all.
class JointMark {
 public:
  void add(const std::optional<MarkOptions>& mark, const Failure& failure) {
    is_possible_ =
        is_possible_ && mark &&
        (!joint_ || (mark->mark == joint_->mark && mark->at == joint_->at && mark->where.tags == joint_->where.tags));
    if (!is_possible_) return;
    // A mark on one signal of a watch counts for all those of its column.
    const bool is_covered = failure.is_signal() && !watched_.insert(failure.columns).second;
    if (!joint_) {
      joint_ = mark;
    } else if (!is_covered && !mark->metrics.empty() && !is_one_of(mark->metrics[0], joint_->metrics)) {
      joint_->metrics.push_back(mark->metrics[0]);
      joint_->exact = joint_->exact || mark->exact;
    }
  }

  /// A longer one would not fit on a line.
  [[nodiscard]] std::optional<MarkOptions> options() const {
    constexpr std::size_t k_most_metrics = 4;
    return is_possible_ && joint_ && joint_->metrics.size() <= k_most_metrics ? joint_ : std::nullopt;
  }

 private:
  bool is_possible_ = true;
  std::optional<MarkOptions> joint_;
  std::set<Names> watched_;
};

}  // namespace

NextStep step_for(const Suite& suite, const Check& check, const Timeline& timeline, const VerifyOptions& given) {
  const std::optional<MarkOptions> mark = mark_for(suite, check, timeline, given);
  return mark ? marking(*mark) : NextStep{};
}

NextStep step_for(const Run& run, const IncidentView& incident, const VerifyOptions& given) {
  // Nothing is stored that a command could refer to.
  if (given.dry_run || choose_repository(given.repository, run.suite).is(Address::Kind::memory) ||
      incident.state == IncidentState::acknowledged)
    return {};
  JointMark joint;
  for (const Failure& failure : incident.incident.failures) {
    joint.add(mark_for(run, failure.id, given), failure);
    if (!joint.options()) break;
  }
  if (const std::optional<MarkOptions> mark = joint.options()) {
    // A baseline on a bad delivery would make the good ones fail.
    return mark->mark == MarkKind::retire
               ? marking(*mark)
               : NextStep{"if this is the new normal, and no fault to ack", command_line(*mark)};
  }
  return acknowledging(incident, where_of(*run.suite, given));
}

NextStep acknowledging(const IncidentView& incident, const RepositoryOptions& where) {
  if (incident.state >= IncidentState::acknowledged || incident.incident.status() == Status::error) return {};
  return {"if it is known", command_line(AckOptions{.id = incident.incident.id, .where = where})};
}

}  // namespace tidemark
