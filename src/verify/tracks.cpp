#include "verify/tracks.hpp"

#include <algorithm>
#include <set>

#include "core/tags.hpp"
#include "repository/records.hpp"
#include "verify/marks.hpp"

namespace tidemark {
namespace {

void add_entries(Track& track, const std::map<Timestamp, HistoryEntry>& entries) {
  for (const auto& [time, entry] : entries) {
    Night& night = track.nights[time] = {.value = entry.point.value, .marks = entry.marks};
    for (const StoredVerdict& verdict : entry.verdicts) {
      if (verdict.suite != track.suite || verdict.check != track.check) continue;
      night = {night.value, verdict.status, verdict.lower, verdict.upper, verdict.message, night.marks};
      track.headline = time;
    }
  }
}

}  // namespace

std::vector<Track> stored_tracks(Store& store, const HistoryQuery& query) {
  std::vector<Track> tracks;
  for (const Series& series : matching_series(store, query)) {
    const auto entries = entries_of(store, series.id, query);
    std::set<std::pair<std::string, std::string>> checks;
    for (const auto& [time, entry] : entries) {
      for (const StoredVerdict& verdict : entry.verdicts) checks.emplace(verdict.suite, verdict.check);
    }
    if (checks.empty() && !entries.empty()) checks.emplace();
    for (const auto& [suite, check] : checks) {
      Track& track = tracks.emplace_back(Track{suite, check, {series.metric, series.tags}});
      add_entries(track, entries);
      if (is_retired(store, series.id, query.range.to)) track.headline.reset();
    }
  }
  // The error of a check with segments is stored on their total, where no later verdict replaces it.
  const auto is_over = [&](const Track& track) {
    return track.status() == Status::error && std::ranges::any_of(tracks, [&](const Track& other) {
             return other.headline > track.headline && other.suite == track.suite && other.check == track.check &&
                    has_tags(other.series.tags, track.series.tags);
           });
  };
  std::vector<Track> current;
  std::remove_copy_if(tracks.begin(), tracks.end(), std::back_inserter(current), is_over);
  return current;
}

Track track_of(const Scene& scene, const Timeline& timeline, Timestamp headline) {
  const Test& test = scene.check.test;
  const std::vector<Finding>& findings = timeline.findings;
  Track track{scene.suite.name, scene.check.name, {test.metric.text(), timeline.tags}};
  if (const auto id = scene.store.series_id(test.metric, timeline.tags)) {
    if (findings.size() < k_track_points)
      add_entries(track, entries_of(scene.store, *id,
                                    {.range = before(findings[0].time), .last = k_track_points - findings.size()}));
    for (const Record& mark :
         scene.store.records(*id, kind::k_mark, {}, {findings[0].time, findings.back().time}, k_all))
      track.nights[mark.time].marks.push_back(mark.name);
  }
  for (const Finding& finding : findings) {
    Night& night = track.nights[finding.time];
    night = {finding.value, finding.status, finding.lower, finding.upper, finding.message, night.marks};
  }
  track.headline = headline;
  return track;
}

}  // namespace tidemark
