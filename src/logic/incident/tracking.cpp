#include "logic/incident/tracking.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/digest.hpp"

namespace tidemark {
namespace {

/// Six signs, none of which is mistaken for another. A letter comes first, so that no spreadsheet sees a number.
std::string id_from(std::string_view text) {
  constexpr std::string_view k_letters = "abcdfghjkmnpqrstuvwxyz";
  constexpr std::string_view k_signs = "23456789abcdefghjkmnpqrstuvwxyz";
  constexpr std::size_t k_length = 6;
  std::uint64_t number = digest(text);
  std::string id;
  while (id.size() < k_length) {
    const std::string_view signs = id.empty() ? k_letters : k_signs;
    id += signs[number % signs.size()];
    number /= signs.size();
  }
  return id;
}

bool has_errors(const Failures& failures) { return std::ranges::any_of(failures, &Failure::is_error); }

/// An open incident, while tonight's failures are sorted into it.
struct Slot {
  Incident incident;                 ///< With tonight's failures.
  std::optional<Incident> before{};  ///< Nothing for one that was just opened.
  Extent extent_before{};
  bool has_unchecked = false;

  /// Whether the failures are what the incident was about, found by other checks or signals.
  [[nodiscard]] bool is_continued_by(const Failures& cause, const Extent& extent) const {
    if (!before || extent.subjects.empty() != extent_before.subjects.empty() ||
        !std::ranges::includes(extent_before.subjects, extent.subjects) ||
        has_errors(cause) != has_errors(before->failures))
      return false;
    const auto is_of_its_kind = [&](const Failure& failure) {
      return std::ranges::any_of(before->failures, [&](const Failure& then) {
        return failure.goes_on_from(then) &&
               (failure.filter.empty() || then.filter.empty() || failure.filter == then.filter);
      });
    };
    if (!std::ranges::all_of(cause, is_of_its_kind)) return false;
    const auto had = [&](const Tags& segment) {
      return std::ranges::count(before->failures, segment, &Failure::segment) > 0;
    };
    if (extent_before.segment.empty() && had({})) return true;
    // A segment that goes on failing may take its total along.
    return std::ranges::all_of(cause, [&](const Failure& failure) {
      return had(failure.segment) || (failure.segment.empty() && !incident.failures.empty());
    });
  }
};

class Tracker {
 public:
  Tracker(const std::vector<Incident>& earlier, Timestamp time) : time_{time} {
    for (const Incident& incident : earlier) {
      Slot& slot = slots_.emplace_back(Slot{incident, incident, extent_of(incident.failures)});
      slot.incident.failures.clear();
      slot.incident.hotspot.reset();
      places_[incident.id] = slots_.size() - 1;
      for (const Failure& failure : incident.failures) homes_[failure.id] = {slots_.size() - 1, &failure};
    }
  }

  void carry_on(Incident unchecked) {
    const auto [place, is_new] = places_.try_emplace(unchecked.id, slots_.size());
    if (is_new) slots_.push_back({{}, unchecked, extent_of(unchecked.failures)});
    slots_[place->second].incident = std::move(unchecked);
    slots_[place->second].has_unchecked = true;
  }

  void sort_in(Failures failures) {
    Failures fresh;
    for (Failure& failure : failures) {
      const auto home = homes_.find(failure.id);
      const bool goes_on = home != homes_.end() && failure.goes_on_from(*home->second.before);
      (goes_on ? slots_[home->second.slot].incident.failures : fresh).push_back(std::move(failure));
    }
    release_what_outlasts_wrong_rows(fresh);
    for (Failures& cause : group_by_cause(std::move(fresh))) {
      const Extent extent = extent_of(cause);
      const auto slot =
          std::ranges::find_if(slots_, [&](const Slot& one) { return one.is_continued_by(cause, extent); });
      if (slot == slots_.end()) {
        open(std::move(cause), extent);
      } else {
        std::ranges::move(cause, std::back_inserter(slot->incident.failures));
      }
    }
  }

  IncidentChanges changes() && {
    IncidentChanges changes;
    for (Slot& slot : slots_) {
      Incident& incident = slot.incident;
      if (incident.failures.empty()) {
        changes.ended.push_back(std::move(slot.before.value()));
        continue;
      }
      // Nobody was stopped while it only warned.
      if (incident.worst == Status::warn && incident.status() > Status::warn) incident.new_at = time_;
      incident.worst = std::max(incident.worst, incident.status());
      changes.open.push_back(std::move(incident));
    }
    return changes;
  }

 private:
  /// What went along with wrong rows, and stays when they are mended, has a cause of its own.
  void release_what_outlasts_wrong_rows(Failures& fresh) {
    if (std::ranges::any_of(fresh,
                            [](const Failure& one) { return one.is_about_rows() && one.status == Status::fail; }))
      return;
    for (Slot& slot : slots_) {
      Failures& left = slot.incident.failures;
      if (slot.has_unchecked || left.empty() || !slot.extent_before.subjects.empty() ||
          std::ranges::any_of(
              left, [](const Failure& one) { return one.is_about_rows() || one.reason == Reason::unreadable; }))
        continue;
      std::ranges::move(std::exchange(left, {}), std::back_inserter(fresh));
    }
  }

  void open(Failures cause, const Extent& extent) {
    const Failure& lead = cause[extent.lead];
    Tags run_tags = lead.id.tags;
    std::erase_if(run_tags, [&](const auto& tag) { return lead.segment.contains(tag.first); });
    const std::string what = join({lead.id.check.suite, format_tags(run_tags), iso_time(time_),
                                   join({extent.subjects.begin(), extent.subjects.end()}, ","),
                                   format_tags(extent.segment), lead.is_error() ? "error" : ""},
                                  "\n");
    std::string id = id_from(what);
    while (!places_.try_emplace(id, slots_.size()).second) id = id_from(join({what, id}, ""));
    Incident incident{.id = id, .since = std::ranges::min(cause, {}, &Failure::since).since, .new_at = time_};
    incident.failures = std::move(cause);
    incident.worst = incident.status();
    slots_.push_back({std::move(incident)});
  }

  struct Home {
    std::size_t slot;
    const Failure* before;
  };

  Timestamp time_;
  std::vector<Slot> slots_;
  std::map<std::string, std::size_t> places_;  // By id.
  std::map<FailureId, Home> homes_;
};

}  // namespace

IncidentChanges track_incidents(const std::vector<Incident>& earlier, Sighting sighting) {
  Tracker tracker{earlier, sighting.time};
  for (Incident& incident : sighting.unchecked) tracker.carry_on(std::move(incident));
  tracker.sort_in(std::move(sighting.failures));
  return std::move(tracker).changes();
}

}  // namespace tidemark
