#include "front/app/announcing.hpp"

#include <algorithm>

#include "base/date_pattern.hpp"
#include "front/app/next_steps.hpp"
#include "front/app/one_cause.hpp"
#include "night/notify/outbox.hpp"

namespace tidemark {
namespace {

bool is_routed_to(const Target& target, const CheckId& id, const Suite& suite) {
  const auto check = std::ranges::find(suite.checks, id, &Check::id);
  return check == suite.checks.end() || !check->notify || is_one_of(target.name, *check->notify);
}

}  // namespace

std::vector<ShownIncident> shown_incidents(const Run& run, const VerifyOptions& options) {
  std::vector<const IncidentView*> views = run.incidents.seen();
  for (const IncidentView& view : run.incidents.ended()) views.push_back(&view);
  std::vector<ShownIncident> shown;
  shown.reserve(views.size());
  for (const IncidentView* view : views)
    shown.push_back({*view, run.suite->zone, run.suite->tags, steps_for(run, *view, options), run.is_quiet()});
  return shown;
}

void queue_events(std::span<const CommittedRun> runs, const VerifyOptions& options, Ledger& ledger) {
  const Suite& suite = *runs.front().run->suite;
  if (suite.notify.empty() || std::ranges::all_of(runs, [](const CommittedRun& one) { return one.raised.empty(); }))
    return;
  std::vector<ShownIncident> all;
  for (const CommittedRun& one : runs) std::ranges::move(shown_incidents(*one.run, options), std::back_inserter(all));
  for (ShownIncident& incident : all) incident.view = without_private_cells(std::move(incident.view));
  const CauseList causes = gather_by_cause(std::move(all));
  Node::List incidents;
  std::map<std::string, Tags> senders;
  for (const ShownIncident& incident : causes.incidents) {
    incidents.push_back(shown_node(incident));
    if (const std::string url = fill_date(suite.report_url, suite.zone, runs.front().run->time.time); !url.empty())
      incidents.back().entry("report") = contains(url, "#") ? url : url + "#incident-" + incident.view.incident.id;
    senders[incident.view.incident.id] = incident.tags;
  }

  for (const Target& target : suite.notify) {
    std::map<Tags, Node::List> letters;
    for (const auto& [run, raised] : runs) {
      for (const auto& [check, event, own_id] : raised) {
        if (!is_routed_to(target, check, *run->suite)) continue;
        const std::string& id = causes.shown_ids.contains(own_id) ? causes.shown_ids.at(own_id) : own_id;
        Node& node = letters[senders.contains(id) ? senders.at(id) : run->suite->tags].emplace_back(event_node(event));
        if (!id.empty()) node.entry("incident") = id;
      }
    }
    for (const auto& [tags, events] : letters) enqueue(ledger, {suite.name, tags}, target, events, incidents);
  }
}

}  // namespace tidemark
