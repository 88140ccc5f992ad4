#include "watch/frequent_signals.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

namespace tidemark {
namespace {

/// On the first nights everything is new.
constexpr std::size_t k_nights_to_meet_values = 1;

/// When each entry was first listed, and on how many nights.
struct Acquaintance {
  const When* first = nullptr;
  std::size_t nights = 0;
  const Frequent* latest = nullptr;
};
using Acquaintances = std::unordered_map<TextId, Acquaintance>;

void judge_newcomer(const ColumnJudge& judge, const FrequentList& list, const Acquaintances& known) {
  const auto newcomer_of = [&](const ColumnNight& night) -> const Frequent* {
    const auto found = std::ranges::find_if(*list.of(*night.column), [&](const Frequent& entry) {
      const auto met = known.find(entry.id);
      return met == known.end() || met->second.first == night.when;
    });
    return found != list.of(*night.column)->end() ? &*found : nullptr;
  };
  const Frequent* newcomer = newcomer_of(judge.tonight());
  const Timestamp met_by = judge.past()[k_nights_to_meet_values].when->time;
  judge.judge_share(("new_" + list.noun + "_share").c_str(),
                    newcomer != nullptr ? Message{"is "} + list.words(*newcomer) + ", which is new," : Message{},
                    Side::rise, Trait::content, [&](const ColumnNight& night) -> std::optional<Share> {
                      if (list.of(*night.column) == nullptr || night.when->time < met_by) return std::nullopt;
                      const Frequent* entry = newcomer_of(night);
                      return Share{entry != nullptr ? entry->count : 0, night.column->cells};
                    });
}

/// An entry that a full list leaves out has at most the count of its last.
double count_at_most(const std::vector<Frequent>& entries, TextId id, double cells) {
  double listed = 0;
  for (const Frequent& entry : entries) {
    if (entry.id == id) return entry.count;
    listed += entry.count;
  }
  return entries.empty() ? 0 : std::min(entries.back().count, cells - listed);
}

}  // namespace

void judge_frequent(const ColumnJudge& judge, const FrequentList& list) {
  if (list.of(judge.column()) == nullptr || judge.past().size() < k_nights_to_learn) return;
  Acquaintances known;
  std::size_t nights = 0;
  for (const ColumnNight& night : judge.past()) {
    const std::vector<Frequent>* entries = list.of(*night.column);
    if (entries == nullptr || entries->empty()) continue;
    ++nights;
    for (const Frequent& entry : *entries) {
      Acquaintance& met = known.try_emplace(entry.id, Acquaintance{night.when}).first->second;
      ++met.nights;
      met.latest = &entry;
    }
  }
  judge_newcomer(judge, list, known);
  std::map<TextId, const Frequent*> usual;
  for (const auto& [id, met] : known) {
    // A single cell cannot dwindle by more than chance.
    if (met.nights == nights && met.latest->count > 1) usual[id] = met.latest;
  }
  for (const auto& [id, entry] : usual) {
    judge.judge_share(("usual_" + list.noun + "_share").c_str(), Message{"is "} + list.words(*entry), Side::fall,
                      Trait::content, [&, id = id](const ColumnNight& night) -> std::optional<Share> {
                        const std::vector<Frequent>* entries = list.of(*night.column);
                        if (entries == nullptr) return std::nullopt;
                        return Share{count_at_most(*entries, id, night.column->cells), night.column->cells};
                      });
  }
}

Message value_words(const Frequent& value) {
  return value.text ? Message::quoting(excerpt(*value.text), "one value") : Message{"one value"};
}

Message shape_words(const Frequent& shape) {
  return shape.text ? "written like " + excerpt(*shape.text) : "written in one way";
}

}  // namespace tidemark
