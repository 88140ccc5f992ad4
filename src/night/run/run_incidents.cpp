#include "night/run/run_incidents.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "logic/incident/growth.hpp"

namespace tidemark {

RunIncidents::RunIncidents(IncidentNight night, const std::vector<Incident>& earlier, const std::set<FailureId>& seen,
                           const Ledger& ledger, std::optional<SeriesId> run, Timestamp clock)
    : night_{std::move(night)},
      clock_{clock},
      views_{open_incidents(ledger, run, night_, clock)},
      open_{views_.size()} {
  for (IncidentView& view : views_) end_if_outgrown(view);
  std::ranges::move(ended_incidents(ledger, run, night_), std::back_inserter(views_));
  night_.incidents = {};
  for (std::size_t i = 0; i < views_.size(); ++i) by_id_[views_[i].incident.id] = i;
  for (std::size_t i = open_; i < views_.size(); ++i) {
    for (const Failure& failure : views_[i].incident.failures) by_failure_[failure.id] = i;
  }
  for (const Incident& incident : earlier) {
    for (const Failure& failure : incident.failures) by_failure_[failure.id] = by_id_.at(incident.id);
  }
  for (std::size_t i = 0; i < open_; ++i) {
    for (const Failure& failure : views_[i].incident.failures) {
      by_failure_[failure.id] = i;
      if (seen.contains(failure.id)) seen_.insert(views_[i].incident.id);
    }
  }
}

void RunIncidents::end_if_outgrown(IncidentView& view) const {
  if (!view.acknowledgement || !has_outgrown(view.incident, *view.acknowledgement)) return;
  view.incident.outgrown = view.acknowledgement->given;
  view = view_of(std::move(view.incident), std::move(view.acknowledgement), night_.time, clock_);
}

IncidentNight RunIncidents::night() const {
  IncidentNight night = night_;
  for (const IncidentView& view : views_)
    (view.resolved ? night.incidents.ended : night.incidents.open).push_back(view.incident);
  return night;
}

std::vector<const IncidentView*> RunIncidents::seen() const {
  std::vector<const IncidentView*> found;
  for (const IncidentView& view : views_) {
    if (seen_.contains(view.incident.id)) found.push_back(&view);
  }
  return found;
}

const IncidentView* RunIncidents::of(const FailureId& failure) const {
  const auto found = by_failure_.find(failure);
  return found != by_failure_.end() ? &views_[found->second] : nullptr;
}

const IncidentView* RunIncidents::of_source() const {
  const auto found =
      std::ranges::find(views_, Reason::unreadable, [](const IncidentView& view) { return view.lead().reason; });
  return found != views_.end() ? &*found : nullptr;
}

const IncidentView* RunIncidents::with_id(const std::string& id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? &views_[found->second] : nullptr;
}

void RunIncidents::set_spread(const std::string& id, IncidentSpread spread) {
  views_[by_id_.at(id)].incident.spread = std::move(spread);
}

void RunIncidents::set_hotspot(const std::string& id, const Hotspot& hotspot) {
  IncidentView& view = views_[by_id_.at(id)];
  view.incident.hotspot = hotspot;
  end_if_outgrown(view);
}

}  // namespace tidemark
