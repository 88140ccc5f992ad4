#include "front/report/incident_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "front/report/incident_words.hpp"
#include "front/report/terminal.hpp"

namespace tidemark {
namespace {

constexpr std::array k_state_words{"NEW incident",      "Ongoing incident", "Acknowledged incident",
                                   "Accepted incident", "Settled incident", "Resolved incident"};

std::string incident_block(const ShownIncident& incident, bool names_suite, bool colour) {
  const IncidentView& view = incident.view;
  const std::size_t others = view.incident.failures.size() - 1;
  return incident_heading(incident, names_suite, colour) +
         fmt::format("{}  {}\n", badge(view.incident.status(), colour), printable(view.summary())) +
         indented(others > 0 ? fmt::format("and {} more", others) : "") + incident_footing(incident);
}

Output listing(const std::vector<ShownIncident>& incidents) {
  Node::List nodes;
  for (const ShownIncident& incident : incidents) nodes.push_back(shown_node(incident));
  return {.document = Node::Map{{"incidents", std::move(nodes)}},
          .rows = "incidents",
          .columns = {"id", "suite", "state", "status", "since", "columns", "segment", "owner", "note", "summary",
                      "dataset"}};
}

}  // namespace

std::string indented(const std::string& text) { return text.empty() ? "" : "       " + printable(text) + "\n"; }

std::string incident_heading(const ShownIncident& incident, bool names_suite, bool colour) {
  const IncidentView& view = incident.view;
  const std::string state = k_state_words.at(static_cast<std::size_t>(view.state));
  const Status tone = view.state < IncidentState::acknowledged ? view.incident.status() : Status::learning;
  Tags tags = incident.tags;
  if (tags.contains(k_table_tag)) tags[k_table_tag] = incident.dataset();
  std::erase_if(tags, [&](const auto& tag) { return tag.first == "dataset" && tag.second == view.suite(); });
  const std::string suite = " of " + view.suite() + (tags.empty() ? "" : " [" + format_tags(tags) + "]");
  return paint(state, tone, colour) +
         printable(fmt::format(
             " {}{}: {}; {}", view.incident.id, names_suite ? suite : "",
             place_of(view) + (incident.dataset() == incident.own_dataset() ? "" : " of " + incident.own_dataset()),
             standing_of(incident))) +
         "\n";
}

std::string incident_footing(const ShownIncident& incident) {
  std::string text = indented(std::string{trim(incident.view.lead().description)}) + indented(spread_of(incident)) +
                     indented(acknowledgement_of(incident));
  for (const NextStep& step : incident.steps) text += indented(step.text());
  return text;
}

Output incidents_output(IncidentList list, const IncidentOptions& asked) {
  const bool with_past = asked.has_past();
  const std::string span = (asked.range.from.empty() ? "" : " from " + asked.range.from) +
                           (asked.range.to.empty() ? "" : " to " + asked.range.to);
  Output output = listing(list.incidents);
  output.notices = list.notices;
  output.own_markdown = [incidents = list.incidents, span] { return render_digest(incidents, span); };
  output.text = [incidents = std::move(list.incidents), with_past](bool colour) {
    if (incidents.empty()) return std::string{with_past ? "there has been no incident\n" : "no incident is open\n"};
    const bool of_several = std::ranges::any_of(incidents, [&](const ShownIncident& one) {
      return one.view.suite() != incidents[0].view.suite() || one.tags != incidents[0].tags;
    });
    Names blocks;
    for (const ShownIncident& incident : incidents) blocks.push_back(incident_block(incident, of_several, colour));
    return join(blocks, "\n");
  };
  return output;
}

Output ack_output(const ShownIncident& incident) {
  Output output = listing({incident});
  output.text = [incident](bool colour) { return incident_block(incident, !incident.tags.empty(), colour); };
  return output;
}

}  // namespace tidemark
