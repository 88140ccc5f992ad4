#include "front/app/one_cause.hpp"

#include <algorithm>

namespace tidemark {
namespace {

void take_in(ShownIncident follower, ShownIncident& first) {
  first.followers.push_back({follower.view.incident.id, follower.own_dataset(), follower.view.summary()});
  first.view.state = std::min(first.view.state, follower.view.state);
  if (first.view.resolved) first.view.resolved = std::max(first.view.resolved, follower.view.resolved);
  std::ranges::move(follower.view.incident.failures, std::back_inserter(first.view.incident.failures));
}

}  // namespace

CauseList gather_by_cause(std::vector<ShownIncident> incidents) {
  std::ranges::stable_sort(incidents, {}, [](const ShownIncident& one) {
    const IncidentSpread& spread = one.view.incident.spread;
    return std::tuple{one.view.resolved.has_value(), !spread.cause.empty(), spread.depth};
  });
  CauseList list;
  std::map<std::string, std::string> going_on;
  std::map<std::tuple<std::string, bool, bool>, std::size_t> places;
  for (ShownIncident& incident : incidents) {
    const std::string id = incident.view.incident.id;
    const std::string cause = incident.view.incident.first_id();
    const bool has_ended = incident.view.resolved.has_value();
    if (has_ended && going_on.contains(cause) && id != cause) {
      list.shown_ids[id] = going_on.at(cause);
      continue;
    }
    if (!has_ended) going_on.try_emplace(cause, id);
    const auto [place, is_new] = places.try_emplace(
        {has_ended ? "ended " + cause : cause, incident.view.is_answered(), incident.is_quiet}, list.incidents.size());
    is_new ? list.incidents.push_back(std::move(incident))
           : take_in(std::move(incident), list.incidents[place->second]);
    list.shown_ids[id] = list.incidents[place->second].view.incident.id;
  }
  sort_by_urgency(list.incidents);
  return list;
}

}  // namespace tidemark
