#include "front/app/accept.hpp"

#include <algorithm>

#include "history/ledger/acceptance.hpp"
#include "history/open/open_store.hpp"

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
      : options_{options}, context_{context}, ledger_{ledger}, runs_{find_runs(ledger, context)} {}

  void accept_all() {
    for (const SuiteRuns& runs : runs_) {
      for (const IncidentView& view : open_incidents(ledger_, runs.series.id, runs.newest, context_.now)) {
        if (view.state == IncidentState::accepted) continue;
        if (view.incident.can_be_accepted()) {
          accept(runs, view.incident);
        } else {
          list_.notices.push_back(std::string{"left out: "} + not_acceptable(view.incident).what());
        }
      }
    }
  }

  void accept(const std::string& id) {
    for (const SuiteRuns& runs : runs_) {
      const auto incident = std::ranges::find(runs.newest.incidents.open, id, &Incident::id);
      if (incident == runs.newest.incidents.open.end()) continue;
      if (!incident->can_be_accepted()) throw not_acceptable(*incident);
      return accept(runs, *incident);
    }
    throw unknown_incident(id, context_, runs_);
  }

  void undo(const std::string& id) {
    for (const SuiteRuns& runs : runs_) {
      const auto stored = ledger_.latest<StoredAcknowledgement>(runs.series.id, record_name(runs.newest.suite, id));
      if (!stored || stored->acknowledgement.answer == Answer::known) continue;
      withdraw_acceptance(ledger_, runs.series.id, *stored);
      const auto incident = std::ranges::find(runs.newest.incidents.open, id, &Incident::id);
      if (incident != runs.newest.incidents.open.end()) return show(runs, *incident, std::nullopt);
      return list_.notices.push_back("the nights after " + id +
                                     " have been learnt; tidemark backfill judges them anew");
    }
    throw Error{{context_.repository.shown()},
                "no accepted incident has the id " + excerpt(id),
                "tidemark incidents --all lists them"};
  }

  IncidentList list() && { return std::move(list_); }

 private:
  void accept(const SuiteRuns& runs, const Incident& incident) {
    // The time tells this word from one that the incident has outgrown.
    const Acknowledgement word{.given = std::max(context_.now, incident.outgrown.value_or(Timestamp{}) + k_instant),
                               .note = options_.note,
                               .answer = options_.once ? Answer::once : Answer::meant};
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
  Transaction transaction{*store, Access::write};
  Ledger ledger{*store};
  Acceptor acceptor{options, context, ledger};
  if (options.all) acceptor.accept_all();
  for (const std::string& id : options.ids) options.undo ? acceptor.undo(lower(id)) : acceptor.accept(lower(id));
  transaction.commit();
  return std::move(acceptor).list();
}

}  // namespace tidemark
