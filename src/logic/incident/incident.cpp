#include "logic/incident/incident.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>

#include "base/node.hpp"

namespace tidemark {
namespace {

Node text_or_null(const std::string& text) { return text.empty() ? Node{} : Node{text}; }

}  // namespace

std::string Hotspot::words() const {
  return (is_all ? "all in " : "mostly in ") + (file.empty() ? format_tags(segment) : file);
}

Status Incident::status() const { return std::ranges::max(failures, {}, &Failure::status).status; }

bool Incident::can_be_accepted() const {
  return status() != Status::error && std::ranges::any_of(failures, &Failure::by_history);
}

bool Incident::is_all_by_history() const { return std::ranges::all_of(failures, &Failure::by_history); }

const char* state_name(IncidentState state) {
  constexpr std::array k_names{"new", "ongoing", "acknowledged", "accepted", "settled", "resolved"};
  return k_names.at(static_cast<std::size_t>(state));
}

Tags IncidentView::segment() const {
  return extent.segment.empty() && incident.hotspot ? incident.hotspot->segment : extent.segment;
}

std::string IncidentView::owner() const {
  if (!incident.spread.owner.empty()) return incident.spread.owner;
  const auto owned = std::ranges::find_if(incident.failures, [](const Failure& one) { return !one.owner.empty(); });
  return !lead().owner.empty() || owned == incident.failures.end() ? lead().owner : owned->owner;
}

std::string IncidentView::summary() const {
  const Failure& first = lead();
  const bool speaks_for_itself = first.is_signal() || first.reason == Reason::unreadable;
  std::string text = speaks_for_itself ? first.message.text() : first.name + ": " + first.message.text();
  if (!first.segment.empty() && !first.is_of_key) text += "; in " + format_tags(first.segment);
  return incident.hotspot ? text + "; " + incident.hotspot->words() : text;
}

IncidentView view_of(Incident incident, std::optional<Acknowledgement> acknowledgement, Timestamp time,
                     Timestamp clock) {
  const bool is_meant = acknowledgement && acknowledgement->answer != Answer::known;
  const bool is_covered =
      acknowledgement && incident.outgrown != acknowledgement->given &&
      (is_meant ? time <= acknowledgement->until && incident.is_all_by_history() : clock <= acknowledgement->until);
  const IncidentState state = is_covered ? (is_meant ? IncidentState::accepted : IncidentState::acknowledged)
                              : incident.new_at == time || clock < incident.new_until ? IncidentState::fresh
                                                                                      : IncidentState::ongoing;
  Extent extent = extent_of(incident.failures);
  return {std::move(incident), std::move(extent), state, std::move(acknowledgement)};
}

IncidentView view_of_ended(Incident incident, std::optional<Acknowledgement> acknowledgement, Timestamp time) {
  const bool was_accepted = acknowledgement && acknowledgement->answer != Answer::known && incident.is_all_by_history();
  const IncidentState state = was_accepted           ? IncidentState::accepted
                              : incident.has_settled ? IncidentState::settled
                                                     : IncidentState::resolved;
  Extent extent = extent_of(incident.failures);
  return {std::move(incident), std::move(extent), state, std::move(acknowledgement), time};
}

std::tuple<IncidentState, int, std::size_t, std::int64_t> urgency_rank(const IncidentView& view) {
  return {view.resolved ? IncidentState::resolved : view.state,
          view.resolved ? 0 : -static_cast<int>(view.incident.status()), view.resolved ? 0 : view.incident.spread.depth,
          -to_millis(view.incident.since)};
}

IncidentView without_private_cells(IncidentView view) {
  for (Failure& failure : view.incident.failures) failure.message = Message{failure.message.kept()};
  return view;
}

Node incident_node(const IncidentView& view) {
  const Incident& incident = view.incident;
  Node::List checks;
  std::set<std::string> named;
  for (const Failure& failure : incident.failures) {
    if (named.insert(failure.name).second) checks.emplace_back(failure.name);
  }
  const bool has_note = view.acknowledgement && view.is_answered();
  Node node = Node::Map{{"id", incident.id},
                        {"suite", view.suite()},
                        {"columns", Node::List{view.extent.columns.begin(), view.extent.columns.end()}},
                        {"segment", tags_to_node(view.segment())},
                        {"checks", std::move(checks)},
                        {"since", iso_time(incident.since)},
                        {"state", state_name(view.state)},
                        {"status", status_name(incident.status())},
                        {"owner", text_or_null(view.owner())},
                        {"note", text_or_null(has_note ? view.acknowledgement->note : "")},
                        {"by", text_or_null(has_note ? view.acknowledgement->by : "")},
                        {"summary", view.summary()}};
  if (const std::optional<Nature> nature = std::ranges::max(incident.failures, {}, &Failure::nature).nature)
    node.entry("nature") = nature_name(*nature);
  if (!view.lead().description.empty()) node.entry("description") = view.lead().description;
  if (incident.hotspot && !incident.hotspot->file.empty()) node.entry("file") = incident.hotspot->file;
  if (view.state == IncidentState::acknowledged) node.entry("until") = iso_time(view.acknowledgement.value().until);
  if (view.resolved) node.entry("resolved") = iso_time(*view.resolved);
  return node;
}

}  // namespace tidemark
