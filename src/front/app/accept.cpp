#include "front/app/accept.hpp"

#include <algorithm>

#include "front/app/one_cause.hpp"
#include "front/app/table_rename.hpp"
#include "history/ledger/acceptance.hpp"
#include "history/open/open_store.hpp"
#include "history/store/retrying.hpp"

namespace tidemark {
namespace {

void require_sound(const AcceptOptions& options) {
  if (options.all == !options.ids.empty())
    throw UsageError{{}, "accept takes either the ids of incidents or --all", "tidemark incidents lists the open ones"};
  if (options.undo && (options.all || options.once || !options.note.empty()))
    throw UsageError{{"--undo"}, "it takes ids, and no --all, --once or --note"};
  if (options.all && options.where.suite.empty())
    throw UsageError{{"--all"}, "it needs --suite", "a repository may hold the incidents of other people's suites"};
}

Error not_acceptable(const Incident& incident) {
  if (incident.status() == Status::error)
    return {
        {}, "the incident " + incident.id + " is an error, which cannot be accepted", "mend the check or its source"};
  return {{},
          "the incident " + incident.id + " breaks a fixed rule, which no history can change",
          "change the rule in the suite, or use tidemark ack"};
}

class Acceptor {
 public:
  Acceptor(const AcceptOptions& options, const Context& context, Ledger& ledger)
      : options_{options},
        context_{context},
        ledger_{ledger},
        runs_{options.all ? find_runs(ledger, context) : runs_of_all_tables(ledger, context)} {}

  void accept_all() {
    for (const SuiteRuns& runs : runs_) {
      for (const IncidentView& view : open_incidents(ledger_, runs.series.id, runs.newest, context_.now)) {
        if (view.state != IncidentState::accepted) accept_if_possible(runs, view.incident);
      }
    }
  }

  void accept(const std::string& id) {
    const std::vector<OpenIncident> found = with_same_cause(id, runs_);
    if (found.empty()) throw unknown_incident(id, context_, runs_);
    if (took_as_rename(*found[0].runs, *found[0].incident)) return;
    if (!found[0].incident->can_be_accepted()) throw not_acceptable(*found[0].incident);
    for (const auto& [runs, incident] : found) accept_if_possible(*runs, *incident);
  }

  void undo(const std::string& id) {
    const std::vector<OpenIncident> found = with_same_cause(id, runs_);
    if (!withdraw(id))
      throw Error{{context_.repository.shown()},
                  "no accepted incident has the id " + excerpt(id),
                  "tidemark incidents --all lists them"};
    for (const OpenIncident& other : found) withdraw(other.incident->id);
  }

  IncidentList list() && { return {gather_by_cause(std::move(list_.incidents)).incidents, std::move(list_.notices)}; }

 private:
  /// False if it was not accepted.
  bool withdraw(const std::string& id) {
    for (const SuiteRuns& runs : runs_) {
      const auto stored = ledger_.latest<StoredAcknowledgement>(runs.series.id, record_name(runs.newest.suite, id));
      if (!stored || stored->acknowledgement.answer == Answer::known) continue;
      withdraw_acceptance(ledger_, runs.series.id, *stored);
      const auto incident = std::ranges::find(runs.newest.incidents.open, id, &Incident::id);
      if (incident != runs.newest.incidents.open.end()) {
        show(runs, *incident, std::nullopt);
      } else {
        list_.notices.push_back("the nights after " + id + " have been learnt; tidemark backfill judges them anew");
      }
      return true;
    }
    return false;
  }

  bool took_as_rename(const SuiteRuns& runs, const Incident& incident) {
    if (!context_.tables || !runs.series.tags.contains(k_table_tag) ||
        incident.failures[0].reason != Reason::unreadable)
      return false;
    const std::optional<std::string> heir = accept_table_rename(runs, incident.since, runs_, ledger_);
    if (heir)
      list_.notices.push_back(excerpt(*heir) + " now has the history of " + excerpt(runs.series.tags.at(k_table_tag)));
    return heir.has_value();
  }

  void accept_if_possible(const SuiteRuns& runs, const Incident& incident) {
    if (incident.can_be_accepted()) return accept(runs, incident);
    list_.notices.push_back(std::string{"left out: "} + not_acceptable(incident).what());
  }
  void accept(const SuiteRuns& runs, const Incident& incident) {
    // The time tells this word from one that the incident has outgrown.
    const Acknowledgement word{.given = std::max(context_.now, incident.outgrown.value_or(Timestamp{}) + k_instant),
                               .note = options_.note,
                               .answer = options_.once ? Answer::once : Answer::meant,
                               .by = author(options_.by)};
    show(runs, incident, accept_incident(ledger_, runs.series.id, runs.newest, incident, word));
    if (!incident.is_all_by_history())
      list_.notices.push_back("the incident " + incident.id + " also breaks a fixed rule, and stays open for that");
  }

  void show(const SuiteRuns& runs, const Incident& incident, std::optional<Acknowledgement> word) {
    list_.incidents.push_back(
        shown(view_of(incident, std::move(word), runs.newest.time, runs.newest.clock(context_.now)), runs, context_,
              options_.where));
  }

  const AcceptOptions& options_;
  const Context& context_;
  Ledger& ledger_;
  std::vector<SuiteRuns> runs_;
  IncidentList list_;
};

}  // namespace

IncidentList accept_incidents(const AcceptOptions& options, Timestamp now) {
  require_sound(options);
  const Context context{options.where, now};
  const auto store = open_store(context.repository, Access::read);
  return write_to(*store, [&] {
    Ledger ledger{*store};
    Acceptor acceptor{options, context, ledger};
    if (options.all) acceptor.accept_all();
    for (const std::string& id : options.ids) options.undo ? acceptor.undo(lower(id)) : acceptor.accept(lower(id));
    return std::move(acceptor).list();
  });
}

}  // namespace tidemark
