// The commands that list and answer incidents, and that say what a watch has learnt.

#include "front/app/accept.hpp"
#include "front/app/incidents.hpp"
#include "front/cli/action.hpp"
#include "front/report/explain_report.hpp"
#include "front/report/incident_report.hpp"

namespace tidemark {
namespace {

Flag run_tags_flag(Tags& member) { return flag("--tag", "Only of runs that have this tag", member); }

class IncidentsAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--all", "List past ones too", options_.all), run_tags_flag(options_.where.tags)} +
           repository_flags(options_.where) + range_flags(options_.range);
  }

  Reply run(const Invocation& invocation) override {
    return {incidents_output(list_incidents(options_, invocation.now), options_)};
  }

 private:
  IncidentOptions options_;
};

class AckAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--until", "TIME", "Its last day, or a length such as 7d (default: 14d)", options_.until),
                 flag("--note", "TEXT", "What is being done about it", options_.note), by_flag(options_.by),
                 flag("--undo", "Take the acknowledgement back", options_.undo), run_tags_flag(options_.where.tags)} +
           repository_flags(options_.where);
  }

  Reply run(const Invocation& invocation) override {
    options_.id = invocation.operand(0);
    return {ack_output(acknowledge(options_, invocation.now))};
  }

 private:
  AckOptions options_;
};

class AcceptAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--all", "Every open incident of the suite that history decided", options_.all),
                 flag("--once", "Those nights were fine, but are no new normal", options_.once),
                 flag("--note", "TEXT", "Why it is meant", options_.note),
                 by_flag(options_.by),
                 flag("--undo", "Take the acceptance back", options_.undo),
                 run_tags_flag(options_.where.tags)} +
           repository_flags(options_.where);
  }

  Reply run(const Invocation& invocation) override {
    options_.ids = invocation.operands;
    return {incidents_output(accept_incidents(options_, invocation.now), {})};
  }

 private:
  AcceptOptions options_;
};

class ExplainAction final : public Action {
 public:
  Flags flags() override { return Flags{run_tags_flag(where_.tags)} + repository_flags(where_); }

  Reply run(const Invocation& invocation) override { return {explain_output(explain_watches(where_, invocation.now))}; }

 private:
  RepositoryOptions where_;
};

}  // namespace

ActionPtr accept_action() { return std::make_unique<AcceptAction>(); }
ActionPtr explain_action() { return std::make_unique<ExplainAction>(); }
ActionPtr incidents_action() { return std::make_unique<IncidentsAction>(); }
ActionPtr ack_action() { return std::make_unique<AckAction>(); }

}  // namespace tidemark
