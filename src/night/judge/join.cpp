#include "night/judge/join.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

struct Pairing {
  Tags tags;
  std::vector<const Timeline*> members;
};

Timeline unpaired(const Tags& tags, Timestamp time, const Condition& lacking) {
  return {tags,
          {{.time = time,
            .status = Status::error,
            .reason = Reason::unpaired,
            .message = "no series of " + lacking.metric().text() + " shares these tags"}}};
}

/// Adds one more part to each pairing.
std::vector<Pairing> extend(const std::vector<Pairing>& pairings, const std::vector<Timeline>& next,
                            const Condition& earlier_part, const Condition& next_part,
                            std::vector<Timeline>& leftovers) {
  Tags shared = next[0].tags;
  const auto narrow = [&](const Tags& tags) {
    std::erase_if(shared, [&](const auto& tag) { return !tags.contains(tag.first); });
  };
  for (const Pairing& pairing : pairings) narrow(pairing.tags);
  for (const Timeline& timeline : next) narrow(timeline.tags);
  const auto key = [&](Tags tags) {
    std::erase_if(tags, [&](const auto& tag) { return !shared.contains(tag.first); });
    return tags;
  };
  std::map<Tags, std::vector<const Timeline*>> partners;
  for (const Timeline& timeline : next) partners[key(timeline.tags)].push_back(&timeline);
  std::set<Tags> used;
  std::vector<Pairing> extended;
  for (const Pairing& pairing : pairings) {
    const std::vector<const Timeline*>& found = partners[*used.insert(key(pairing.tags)).first];
    if (found.empty()) leftovers.push_back(unpaired(pairing.tags, pairing.members[0]->findings.back().time, next_part));
    for (const Timeline* partner : found) {
      extended.push_back({merged(pairing.tags, partner->tags), pairing.members});
      extended.back().members.push_back(partner);
    }
  }
  for (const Timeline& timeline : next) {
    if (!used.contains(key(timeline.tags)))
      leftovers.push_back(unpaired(timeline.tags, timeline.findings.back().time, earlier_part));
  }
  return extended;
}

Finding joined_at(const Join& join, const Pairing& pairing, Timestamp time) {
  const Finding not_yet{.status = Status::learning, .reason = Reason::learning, .message = "no point yet"};
  std::vector<const Finding*> latest;
  for (const Timeline* member : pairing.members) {
    const auto after = std::ranges::upper_bound(member->findings, time, {}, &Finding::time);
    latest.push_back(after == member->findings.begin() ? &not_yet : &*std::prev(after));
  }
  const auto is_absent = [](const Finding* finding) { return is_absence(finding->reason); };
  const bool any_absent = std::ranges::any_of(latest, is_absent);
  const auto [best, worst] = std::ranges::minmax(latest, {}, &Finding::status);
  Finding joined{.time = time};
  joined.status = join.needs == Join::Needs::all_of && !any_absent ? best->status : worst->status;
  for (std::size_t i = 0; i < latest.size(); ++i) {
    const bool speaks = any_absent ? is_absent(latest[i]) : latest[i]->status == joined.status;
    if (!speaks) continue;
    const Leaf* leaf = join.parts[i].leaf();
    joined.reason = latest[i]->reason;
    joined.message.add_clause(Message{leaf != nullptr ? leaf->metric.text() + ": " : ""} + latest[i]->message);
  }
  return joined;
}

}  // namespace

std::vector<Timeline> join_timelines(const Join& join, const std::vector<std::vector<Timeline>>& parts) {
  std::vector<Pairing> pairings;
  for (const Timeline& timeline : parts[0]) pairings.push_back({timeline.tags, {&timeline}});
  std::vector<Timeline> joined;
  for (std::size_t i = 1; i < parts.size(); ++i)
    pairings = extend(pairings, parts[i], join.parts[i - 1], join.parts[i], joined);
  for (const Pairing& pairing : pairings) {
    std::map<Timestamp, bool> is_news;
    for (const Timeline* member : pairing.members) {
      for (const Finding& finding : member->findings) is_news[finding.time] |= !finding.context_only;
    }
    Timeline& timeline = joined.emplace_back(Timeline{pairing.tags});
    for (const auto& [time, news] : is_news) {
      timeline.findings.push_back(joined_at(join, pairing, time));
      timeline.findings.back().context_only = !news;
    }
  }
  std::ranges::stable_sort(joined, {}, &Timeline::tags);
  return joined;
}

}  // namespace tidemark
