#include "front/report/incident_words.hpp"

#include <fmt/core.h>

#include <set>

#include "base/node.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_most_columns_named = 4;

/// The end of a day is called by that day.
std::string last_moment(Timestamp until, const Zone& zone) {
  const Timestamp day = zone.period_start(until, {.days = 1});
  const bool ends_day = zone.next_period(until, {.days = 1}) == until + k_instant;
  return zone.brief(ends_day ? day : std::chrono::floor<std::chrono::minutes>(until));
}

}  // namespace

std::string place_of(const IncidentView& view) {
  const Extent& extent = view.extent;
  Names named = extent.columns.empty() ? Names{extent.subjects.begin(), extent.subjects.end()} : extent.columns;
  if (const std::size_t all = named.size(); all > k_most_columns_named) {
    named.resize(k_most_columns_named);
    named.back() = fmt::format("and {} more", all - named.size() + 1);
  }
  const bool is_source = view.lead().reason == Reason::unreadable;
  std::string place = !named.empty() ? join(named, ", ") : is_source ? "the source" : "the whole table";
  if (!extent.segment.empty()) return (named.empty() ? "the rows" : place) + " in " + format_tags(extent.segment);
  if (view.incident.hotspot) return (named.empty() ? "the rows" : place) + ", " + view.incident.hotspot->words();
  std::set<Tags> segments;
  for (const Failure& failure : view.incident.failures) segments.insert(failure.segment);
  if (segments.contains({})) return place;
  return (named.empty() ? "the rows" : place) + " in " +
         counted(segments.size(), view.lead().is_of_key ? "key" : "segment");
}

std::string spread_of(const ShownIncident& incident) {
  constexpr std::size_t k_most_named = 8;
  Names affected = incident.view.incident.spread.affected;
  if (const std::size_t all = affected.size(); all > k_most_named) {
    affected.resize(k_most_named);
    affected.back() = fmt::format("and {} more", all - k_most_named + 1);
  }
  return affected.empty() ? ""
                          : fmt::format("it begins in {}, and affects {}", incident.dataset(), join(affected, ", "));
}

std::string standing_of(const ShownIncident& incident) {
  const IncidentView& view = incident.view;
  const std::string since = incident.zone.brief(view.incident.since);
  std::string words = view.resolved ? fmt::format("from {}, {} {}", since,
                                                  view.state == IncidentState::resolved  ? "resolved on"
                                                  : view.state == IncidentState::settled ? "the new normal as of"
                                                                                         : "closed on",
                                                  incident.zone.brief(*view.resolved))
                                    : "since " + since;
  return view.owner().empty() ? words : words + ", owner " + view.owner();
}

std::string acknowledgement_of(const ShownIncident& incident) {
  const IncidentView& view = incident.view;
  if (!view.acknowledgement) return {};
  const std::string until = last_moment(view.acknowledgement->until, incident.zone);
  const Acknowledgement& word = *view.acknowledgement;
  const std::string note =
      (word.note.empty() ? "" : ": " + word.note) + (word.by.empty() ? "" : " (by " + word.by + ")");
  if (view.acknowledgement->answer == Answer::meant) return "accepted as the new normal" + note;
  if (view.acknowledgement->answer == Answer::once) return "accepted for once" + note;
  if (view.state == IncidentState::acknowledged) return "acknowledged until " + until + note;
  if (view.resolved) return "it was acknowledged" + note;
  if (view.incident.outgrown == view.acknowledgement->given) return "it has grown since it was acknowledged" + note;
  return "its acknowledgement ran out on " + until + note;
}

}  // namespace tidemark
