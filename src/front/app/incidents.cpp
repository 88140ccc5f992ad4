#include "front/app/incidents.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/written_time.hpp"
#include "front/app/next_steps.hpp"
#include "front/app/one_cause.hpp"
#include "history/ledger/incidents.hpp"
#include "history/ledger/roster.hpp"
#include "history/open/open_store.hpp"
#include "history/store/retrying.hpp"

namespace tidemark {
namespace {

constexpr Duration k_default_acknowledgement{.days = 14};

/// A night that was verified again, after later ones, may end an incident that those still have.
void add_resolved(const Ledger& ledger, const SuiteRuns& runs, const Context& context, IncidentList& list) {
  std::set<std::string> listed;
  for (const Incident& incident : runs.newest.incidents.open) listed.insert(incident.id);
  std::vector<IncidentNight> nights =
      ledger.named<IncidentNight>(runs.series.id, runs.newest.suite, {.to = runs.newest.time});
  Timestamp next = runs.newest.time;
  for (auto night = nights.rbegin(); night != nights.rend(); next = (night++)->time) {
    std::ranges::move(night->repaired, std::back_inserter(night->incidents.ended));
    std::vector<IncidentView> views = ended_incidents(ledger, runs.series.id, *night);
    // One that was found after the next night had been verified is ended by that night.
    std::ranges::move(
        ended_incidents(ledger, runs.series.id, {night->suite, next, {}, {.ended = night->incidents.open}}),
        std::back_inserter(views));
    for (IncidentView& view : views) {
      if (listed.insert(view.incident.id).second) list.incidents.push_back(shown(std::move(view), runs, context, {}));
    }
  }
}

Timestamp end_of_acknowledgement(const std::string& until, const Zone& zone, Timestamp present) {
  const std::optional<Duration> length = until.empty()         ? k_default_acknowledgement
                                         : parse_number(until) ? std::nullopt
                                                               : parse_duration(until);
  const Timestamp end = length ? zone.add(present, *length) : parse_given_time(until, zone, present, {"--until"}).to;
  if (end < present)
    throw UsageError{{"--until"}, zone.brief(end) + " has passed", "give a later date, or a length such as 7d"};
  return end;
}

std::optional<Error> refusal_of(const Incident& incident, const std::optional<Acknowledgement>& known,
                                const AckOptions& options, const Context& context) {
  const Location repository{context.repository.shown()};
  if (known && known->answer != Answer::known)
    return Error{repository, "the incident " + incident.id + " was accepted", "tidemark accept --undo takes that back"};
  if (options.undo && !known) return Error{repository, "the incident " + incident.id + " is not acknowledged"};
  if (options.undo || incident.status() != Status::error) return std::nullopt;
  return Error{{},
               "the incident " + incident.id + " is an error, which cannot be acknowledged",
               "a check that cannot be evaluated guards nothing: mend it, or take it out of the suite"};
}

/// Returns what is then said of it.
std::optional<Acknowledgement> store_word(const OpenIncident& open, const std::optional<Acknowledgement>& known,
                                          const AckOptions& options, const Context& context, Ledger& ledger) {
  const IncidentNight& night = open.runs->newest;
  const Incident& incident = *open.incident;
  if (options.undo) {
    ledger.erase(open.runs->series.id, StoredAcknowledgement{night.suite, known.value()});
    return std::nullopt;
  }
  // The time tells this acknowledgement from one that the incident has outgrown.
  Acknowledgement word{incident.id,
                       std::max(context.now, incident.outgrown.value_or(Timestamp{}) + k_instant),
                       end_of_acknowledgement(options.until, context.zone, night.clock(context.now)),
                       options.note.empty() && known ? known->note : options.note,
                       incident.failures,
                       incident.hotspot,
                       Answer::known,
                       author(options.by)};
  ledger.put(open.runs->series.id, StoredAcknowledgement{night.suite, word});
  return word;
}

}  // namespace

std::vector<SuiteRuns> find_runs(const Ledger& ledger, const Context& context, Timestamp until) {
  std::vector<SuiteRuns> found;
  const Metric no_metric;
  for (const Series& series : ledger.rows().find_series(&no_metric, context.tags)) {
    const auto table = series.tags.find(k_table_tag);
    if (context.tables && table != series.tags.end() && !context.tables->admits(table->second)) continue;
    for (const Roster& roster : ledger.all<Roster>(series.id)) {
      if (!context.suite_name.empty() && roster.suite != context.suite_name) continue;
      if (auto night = ledger.latest<IncidentNight>(series.id, roster.suite, {.to = until}))
        found.push_back({series, std::move(*night)});
    }
  }
  return found;
}

ShownIncident shown(IncidentView view, const SuiteRuns& runs, const Context& context, const RepositoryOptions& where) {
  std::vector<NextStep> steps = answers_to(view, where);
  return {std::move(view), context.zone, runs.series.tags, std::move(steps)};
}

std::vector<SuiteRuns> runs_of_all_tables(const Ledger& ledger, Context context) {
  if (context.tables) context.tags.erase(k_table_tag);
  return find_runs(ledger, context);
}

std::vector<OpenIncident> with_same_cause(const std::string& id, const std::vector<SuiteRuns>& all) {
  std::vector<OpenIncident> open;
  for (const SuiteRuns& runs : all) {
    for (const Incident& incident : runs.newest.incidents.open)
      open.insert(incident.id == id ? open.begin() : open.end(), {&runs, &incident});
  }
  if (open.empty() || open[0].incident->id != id) return {};
  std::erase_if(open, [cause = open[0].incident->first_id()](const OpenIncident& one) {
    return one.incident->first_id() != cause;
  });
  return open;
}

Error unknown_incident(const std::string& id, const Context& context, const std::vector<SuiteRuns>& all) {
  Names open;
  for (const SuiteRuns& runs : all) {
    for (const Incident& incident : runs.newest.incidents.open) open.push_back(incident.id);
  }
  return {{context.repository.shown()},
          "no open incident has the id " + excerpt(id),
          open.empty() ? "none is open; tidemark incidents --all lists past ones" : suggest(id, open)};
}

Node shown_node(const ShownIncident& incident) {
  Node node = incident_node(incident.view);
  node.entry("tags") = tags_to_node(incident.tags);
  const Names& affected = incident.view.incident.spread.affected;
  node.entry("dataset") = incident.dataset();
  node.entry("affected") = Node::List{affected.begin(), affected.end()};
  for (const auto& [id, dataset, summary] : incident.followers)
    node.entry("downstream").push(Node::Map{{"dataset", dataset}, {"summary", summary}});
  if (!incident.steps.empty() && !incident.view.is_answered()) node.entry("command") = incident.steps[0].command;
  for (const NextStep& step : incident.steps) node.entry("commands").entry(step.name) = step.command;
  return node;
}

void sort_by_urgency(std::vector<ShownIncident>& incidents) {
  std::ranges::stable_sort(incidents, {}, [](const ShownIncident& one) { return urgency_rank(one.view); });
}

IncidentList stored_incidents(const Ledger& ledger, const Context& context, const IncidentOptions& options,
                              Timestamp until) {
  IncidentList list;
  const std::vector<SuiteRuns> all = find_runs(ledger, context, until);
  for (const SuiteRuns& runs : all) {
    for (IncidentView& view : open_incidents(ledger, runs.series.id, runs.newest, context.now)) {
      if (options.has_past() || view.state != IncidentState::accepted)
        list.incidents.push_back(shown(std::move(view), runs, context, options.where));
    }
    if (options.has_past()) add_resolved(ledger, runs, context, list);
  }
  list.incidents = gather_by_cause(std::move(list.incidents)).incidents;
  if (all.empty()) list.notices.emplace_back("no run has looked for incidents yet; tidemark verify does");
  return list;
}

IncidentList list_incidents(const IncidentOptions& options, Timestamp now) {
  const Context context{options.where, now};
  const auto store = open_store(context.repository, Access::read);
  const Transaction reading{*store, Access::read};
  const TimeRange range = context.range(options.range);
  IncidentList list = stored_incidents(Ledger{*store}, context, options);
  std::erase_if(list.incidents, [&](const ShownIncident& one) {
    return one.view.incident.since > range.to || one.view.resolved.value_or(Timestamp::max()) < range.from;
  });
  return list;
}

ShownIncident acknowledge(const AckOptions& options, Timestamp now) {
  if (options.undo && !(options.until.empty() && options.note.empty()))
    throw UsageError{{"--undo"}, "it takes no --until or --note"};
  const Context context{options.where, now};
  const auto store = open_store(context.repository, Access::read);
  return write_to(*store, [&] {
    Ledger ledger{*store};
    const std::vector<SuiteRuns> all = runs_of_all_tables(ledger, context);
    const std::vector<OpenIncident> found = with_same_cause(lower(options.id), all);
    if (found.empty()) throw unknown_incident(options.id, context, all);
    std::vector<ShownIncident> answered;
    for (const OpenIncident& one : found) {
      const auto& [runs, incident] = one;
      const std::optional<Acknowledgement> known =
          find_acknowledgement(ledger, runs->series.id, runs->newest.suite, incident->id);
      if (const std::optional<Error> refusal = refusal_of(*incident, known, options, context)) {
        if (answered.empty()) throw Error{*refusal};
        continue;
      }
      answered.push_back(shown(view_of(*incident, store_word(one, known, options, context, ledger), runs->newest.time,
                                       runs->newest.clock(now)),
                               *runs, context, options.where));
    }
    return gather_by_cause(std::move(answered)).incidents.at(0);
  });
}

}  // namespace tidemark
