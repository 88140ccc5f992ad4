#include "logic/watch/frequent_signals.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "logic/watch/private_cells.hpp"

namespace tidemark {
namespace {

/// On the first nights everything is new.
constexpr std::size_t k_nights_to_meet_values = 1;

/// When each entry was first listed, and on how many nights.
struct Acquaintance {
  const When* first = nullptr;
  std::size_t nights = 0;  ///< Since the column's own last break.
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
  judge.judge_share(
      list.newcomer,
      newcomer != nullptr ? Message{"is "} + list.words(judge.column(), *newcomer) + ", which is new," : Message{},
      Side::rise,
      [&](const ColumnNight& night) -> std::optional<Share> {
        if (list.of(*night.column) == nullptr || night.when->time < met_by) return std::nullopt;
        const Frequent* entry = newcomer_of(night);
        return Share{entry != nullptr ? entry->count : 0, night.column->cells};
      },
      {.subject = newcomer, .is_event = true});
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
  const ColumnNight* first_counted = judge.since_own_break().data();
  for (const ColumnNight& night : judge.past()) {
    const std::vector<Frequent>* entries = list.of(*night.column);
    if (entries == nullptr || entries->empty()) continue;
    const std::size_t weight = &night >= first_counted ? 1 : 0;
    nights += weight;
    for (const Frequent& entry : *entries) {
      Acquaintance& met = known.try_emplace(entry.id, Acquaintance{night.when}).first->second;
      met.nights += weight;
      met.latest = &entry;
    }
  }
  judge_newcomer(judge, list, known);
  std::map<TextId, const Frequent*> usual;
  for (const auto& [id, met] : known) {
    // A single cell cannot dwindle by more than chance.
    if (nights > 0 && met.nights == nights && met.latest->count > 1) usual[id] = met.latest;
  }
  for (const auto& [id, entry] : usual) {
    const std::vector<Frequent>& listed = *list.of(judge.column());
    // The profile does not say how rare an entry is that it leaves out.
    const bool is_unknown =
        std::ranges::count(listed, id, &Frequent::id) == 0 && count_at_most(listed, id, judge.column().cells) > 0;
    const Message words = "is " + list.words(judge.column(), *entry) + (is_unknown ? " seldom or never: at most" : "");
    judge.judge_share(list.usual, words, Side::fall,
                      [&, id = id](const ColumnNight& night) -> std::optional<Share> {
                        const std::vector<Frequent>* entries = list.of(*night.column);
                        if (entries == nullptr) return std::nullopt;
                        return Share{count_at_most(*entries, id, night.column->cells), night.column->cells};
                      },
                      {.subject = entry, .has_vanished = count_at_most(listed, id, judge.column().cells) == 0});
  }
}

Message value_words(const ColumnProfile& tonight, const Frequent& value) {
  constexpr const char* k_unnamed = "one value";
  if (may_keep(tonight, value)) return Message::naming(excerpt(*value.text), k_unnamed);
  const auto own = std::ranges::find(tonight.values, value.id, &Frequent::id);
  const std::optional<std::string>& text = own != tonight.values.end() && own->text ? own->text : value.text;
  return text ? Message::quoting(excerpt(*text), k_unnamed) : Message{k_unnamed};
}

Message shape_words(const ColumnProfile& /*tonight*/, const Frequent& shape) {
  return shape.text ? "written like " + excerpt(*shape.text) : "written in one way";
}

}  // namespace tidemark
