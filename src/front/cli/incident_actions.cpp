// The commands that list and acknowledge incidents.

#include "front/app/incidents.hpp"
#include "front/cli/action.hpp"
#include "front/report/incident_report.hpp"

namespace tidemark {
namespace {

Flag run_tags_flag(Tags& member) { return flag("--tag", "Only of runs that have this tag", member); }

class IncidentsAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--all", "List resolved ones too", options_.all), run_tags_flag(options_.where.tags)} +
           repository_flags(options_.where);
  }

  Reply run(const Invocation& invocation) override {
    return {incidents_output(list_incidents(options_, invocation.now), options_.all)};
  }

 private:
  IncidentOptions options_;
};

class AckAction final : public Action {
 public:
  Flags flags() override {
    return Flags{flag("--until", "TIME", "Its last day, or a length such as 7d (default: 14d)", options_.until),
                 flag("--note", "TEXT", "What is being done about it", options_.note),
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

}  // namespace

ActionPtr incidents_action() { return std::make_unique<IncidentsAction>(); }
ActionPtr ack_action() { return std::make_unique<AckAction>(); }

}  // namespace tidemark
