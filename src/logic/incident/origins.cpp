#include "logic/incident/origins.hpp"

#include <algorithm>

namespace tidemark {
namespace {

/// Where so many tables, and half of all, have too few or too many rows, the whole load has.
constexpr std::size_t k_tables_of_an_outage = 3;

/// One fresh incident, with what tells of its cause.
struct Symptom {
  const TableNight* night;
  const Incident* incident;
  std::size_t depth;
  std::string origin;
  Symptom* cause = nullptr;

  bool is_firm = false;
  bool is_of_rows = false;
  bool is_of_history = false;
  bool is_unreadable = false;
  bool has_own_evidence = false;  ///< Its table is at fault by itself, and not only beside another.
  bool is_only_of_totals = true;
  std::set<std::string> columns{};
  std::set<std::string> parents{};  ///< With which its table disagrees.

  [[nodiscard]] const std::string& table() const { return night->table; }
  [[nodiscard]] Symptom& first() { return cause != nullptr ? cause->first() : *this; }
};

Symptom symptom_of(const TableNight& night, const Incident& incident, std::size_t depth) {
  Symptom symptom{.night = &night,
                  .incident = &incident,
                  .depth = depth,
                  .origin = night.table,
                  .is_firm = incident.status() >= Status::fail};
  for (const Failure& failure : incident.failures) {
    if (is_between_tables(failure.aspect)) {
      if (const ParentKey* parent = night.facts->parent_of(failure.columns.at(0)))
        symptom.parents.insert(parent->table);
      symptom.is_only_of_totals = symptom.is_only_of_totals && failure.aspect == Aspect::totals;
      continue;
    }
    std::ranges::transform(failure.columns, std::inserter(symptom.columns, symptom.columns.end()), lower);
    symptom.has_own_evidence = symptom.has_own_evidence || failure.status >= Status::fail;
    symptom.is_of_history = symptom.is_of_history || is_of_past(failure.aspect);
    symptom.is_unreadable = symptom.is_unreadable || failure.reason == Reason::unreadable;
    symptom.is_of_rows =
        symptom.is_of_rows || failure.is_about_rows() || failure.aspect == Aspect::past_rows || symptom.is_unreadable;
  }
  return symptom;
}

bool are_alike(const Symptom& a, const Symptom& b) {
  return (a.is_of_rows && b.is_of_rows) ||
         std::ranges::any_of(a.columns, [&](const std::string& column) { return b.columns.contains(column); });
}

class Tracer {
 public:
  Tracer(std::span<const TableNight> tables, const Lineage& lineage) : tables_{tables}, lineage_{lineage} {
    for (const TableNight& night : tables) {
      for (const Incident* incident : night.fresh)
        symptoms_.push_back(symptom_of(night, *incident, lineage.depth_of(night.table)));
    }
    std::ranges::stable_sort(symptoms_, {}, [](const Symptom& one) { return std::pair{!one.is_firm, one.depth}; });
  }

  std::map<std::string, IncidentSpread> run() {
    follow_lineage();
    blame_parents();
    follow_lineage();
    join_outage();
    std::map<Symptom*, std::set<std::string>> affected;
    for (Symptom& symptom : symptoms_) {
      const auto [below, is_new] = affected.try_emplace(&symptom.first());
      if (is_new) below->second = lineage_.below(symptom.first().origin);
      if (symptom.table() != symptom.first().origin) below->second.insert(symptom.table());
    }
    std::map<std::string, IncidentSpread> spreads;
    for (Symptom& symptom : symptoms_) {
      Symptom& first = symptom.first();
      const std::set<std::string>& below = affected.at(&first);
      spreads[symptom.incident->id] = {
          first.origin, &first == &symptom ? "" : first.incident->id, {below.begin(), below.end()}, symptom.depth};
    }
    return spreads;
  }

 private:
  [[nodiscard]] bool follows_from(const Symptom& later, const Symptom& earlier, const std::string& table) const {
    // A table that is gone or cannot be built takes those below it along.
    if (earlier.is_unreadable && later.is_unreadable) return lineage_.feeds(table, later.table());
    // A check that cannot be evaluated is in trouble of its own, and says nothing of the data.
    if (later.table() == table || later.incident->status() == Status::error ||
        (earlier.incident->status() == Status::error && !earlier.is_of_rows))
      return false;
    const bool is_weaker = later.is_firm && !earlier.is_firm;
    const bool disagrees = later.parents.contains(table);
    if (lineage_.feeds(table, later.table()))
      return !is_weaker || are_alike(earlier, later) || (disagrees && earlier.is_of_rows);
    if (disagrees && !later.has_own_evidence) return earlier.is_of_rows || earlier.has_own_evidence;
    if (disagrees && earlier.is_firm && (earlier.is_of_rows || earlier.is_of_history)) return true;
    return !is_weaker && are_alike(earlier, later) && lineage_.below(table).contains(later.table());
  }

  void follow_lineage() {
    for (Symptom& later : symptoms_) {
      for (Symptom& earlier : symptoms_) {
        if (later.cause != nullptr) break;
        if (&earlier.first() != &later &&
            (follows_from(later, earlier, earlier.table()) || follows_from(later, earlier, earlier.origin)))
          later.cause = &earlier;
      }
    }
  }

  /// Whether another table still agrees with the parent's totals.
  [[nodiscard]] bool has_witness(const std::string& parent, const std::string& beside) const {
    return std::ranges::any_of(tables_, [&](const TableNight& night) {
      return night.table != beside && night.facts->built_from.empty() && night.totals_in.contains(parent);
    });
  }

  /// Where two tables disagree and neither shows a fault by itself. A table that is built from others only repeats
  /// them.
  void blame_parents() {
    std::map<std::string, std::vector<Symptom*>> by_parent;
    for (Symptom& one : symptoms_) {
      if (one.cause == nullptr && !one.has_own_evidence && one.parents.size() == 1 &&
          one.night->facts->built_from.empty())
        by_parent[*one.parents.begin()].push_back(&one);
    }
    for (const auto& [parent, children] : by_parent) {
      Symptom& first = *children[0];
      const bool are_several =
          std::ranges::any_of(children, [&](const Symptom* one) { return one->table() != first.table(); });
      // A stated total is more often wrong than the rows that it is of.
      if (!are_several && (!first.is_only_of_totals || has_witness(parent, first.table()))) continue;
      first.origin = parent;
      for (Symptom* other : std::span{children}.subspan(1)) other->cause = &first;
    }
  }

  void join_outage() {
    std::vector<Symptom*> of_rows;
    std::set<std::string> tables;
    for (Symptom& one : symptoms_) {
      if (one.incident->status() != Status::fail ||
          std::ranges::count(one.incident->failures, Aspect::rows, &Failure::aspect) == 0)
        continue;
      of_rows.push_back(&one);
      tables.insert(one.table());
    }
    if (tables.size() < k_tables_of_an_outage || 2 * tables.size() < tables_.size()) return;
    for (Symptom* one : of_rows) {
      if (&one->first() != &of_rows[0]->first()) one->first().cause = of_rows[0];
    }
  }

  std::span<const TableNight> tables_;
  const Lineage& lineage_;
  std::vector<Symptom> symptoms_;  // The firm ones first, and then those upstream.
};

}  // namespace

std::map<std::string, IncidentSpread> trace_origins(std::span<const TableNight> tables, const Lineage& lineage) {
  return Tracer{tables, lineage}.run();
}

}  // namespace tidemark
