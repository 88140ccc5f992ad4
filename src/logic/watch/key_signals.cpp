// The signals about each key of a table that lists the same things each night.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>

#include "logic/watch/signals.hpp"

namespace tidemark {
namespace {

// On the scale of logarithms.
/// A key's number fails when it is three or four times off: things open, close and have busy days.
constexpr double k_least_key_noise = 0.15;
/// A running total, or a number that never changes, fails when it is about a third off.
constexpr double k_least_total_noise = 0.04;
/// Of a running total's steps, at most this share falls, as corrections do, and at least the other one rises.
constexpr double k_most_falling = 0.02;
constexpr double k_least_rising = 0.2;
/// A fall of a running total is a correction up to this share of it, or up to twice the largest that was seen.
constexpr double k_least_fall = 0.01;

/// One night's keys, by their ids.
struct KeyNight {
  const KeyProfile* keys = nullptr;
  std::unordered_map<TextId, const KeyRow*> rows{};

  [[nodiscard]] const KeyRow* find(TextId id) const {
    const auto found = rows.find(id);
    return found == rows.end() ? nullptr : found->second;
  }
};

KeyNight index_keys(const KeyProfile& keys) {
  KeyNight night{&keys};
  for (const KeyRow& row : keys.rows) night.rows[row.id] = &row;
  return night;
}

/// How the numbers of a column have moved from night to night, over all its keys.
struct Steps {
  double all = 0;
  double rising = 0;
  double falling = 0;
  double largest_fall = 0;  ///< As a share of the value before it.
  bool has_negatives = false;
  bool has_fractions = false;
  double sum = 0;
  double values = 0;

  void add(Readings past) {
    for (std::size_t i = 0; i < past.size(); ++i) {
      const double value = past[i].value;
      has_negatives = has_negatives || value < 0;
      has_fractions = has_fractions || value != std::floor(value);
      sum += std::abs(value);
      ++values;
      if (i == 0) continue;
      const double before = past[i - 1].value;
      ++all;
      rising += value > before ? 1 : 0;
      falling += value < before ? 1 : 0;
      if (value < before) largest_fall = std::max(largest_fall, (before - value) / std::abs(before));
    }
  }
  [[nodiscard]] bool is_running_total() const {
    return !has_negatives && all > 0 && falling <= k_most_falling * all && rising >= k_least_rising * all;
  }
  /// The least step that its numbers take.
  [[nodiscard]] double grain() const { return has_fractions ? sum / values / 100 : 1; }
};

class KeyJudge {
 public:
  explicit KeyJudge(const WatchContext& context)
      : context_{context}, keys_{context.profile.keys.value()}, tonight_{index_keys(keys_)} {
    for (const DatedNight& dated : context.lessons.nights()) {
      const std::optional<KeyProfile>& then = dated.night->profile.keys;
      if (then && then->key == keys_.key && then->listed && !then->rows.empty()) nights_[&dated] = index_keys(*then);
    }
  }

  void judge_repeats() const {
    if (!keys_.listed && keys_.repeated > 0) {
      context_.sheet.add_decided(
          {.name = "repeated_keys", .columns = keys_.key, .value = keys_.repeated, .may_be_accepted = false},
          Status::fail,
          fmt::format("{} of {} more than one row", counted(static_cast<std::size_t>(keys_.repeated), "value"),
                      key_name() + " have"));
    }
    for (const KeyRow& row : keys_.rows) {
      if (row.rows > 1)
        report_rows(row, row.rows, fmt::format(" has {}, not one", counted(static_cast<std::size_t>(row.rows), "row")));
    }
  }

  /// Where keys come and go by nature, only losing many is a fault.
  void judge_absences() const {
    if (nights_.empty() || !keys_.listed) return;
    const std::vector<const KeyRow*> missing = missing_keys();
    Trace trace = losses();
    const bool has_turnover = std::ranges::any_of(trace.past, [](const Reading& one) { return one.value > 0; });
    if (!has_turnover) {
      for (const KeyRow* row : missing) report_rows(*row, 0, " is missing");
      return;
    }
    const KeyNight& last = nights_.rbegin()->second;
    trace.tonight = lost_between(last, tonight_, context_.tonight);
    context_.sheet.add({.name = k_missing_keys, .columns = keys_.key, .family = Family::table}, trace,
                       share_surprise(trace.past, trace.tonight, Side::rise, Trait::content),
                       [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
                         return fmt::format("{} of the last night's values of {} are gone, usually {}", value,
                                            key_name(), usual);
                       });
  }

  void judge_numbers_in(std::size_t column) const {
    const std::string& name = keys_.columns[column];
    std::map<const DatedNight*, std::size_t> places;
    for (const auto& [dated, night] : nights_) {
      const Names& columns = night.keys->columns;
      const auto place = column < columns.size() && columns[column] == name
                             ? columns.begin() + static_cast<std::ptrdiff_t>(column)
                             : std::ranges::find(columns, name);
      if (place != columns.end()) places[dated] = static_cast<std::size_t>(place - columns.begin());
    }
    // What was wrong with the whole column was wrong for its keys.
    const std::vector<const DatedNight*> sound = context_.lessons.all_about({.column = lower(name)});
    std::erase_if(places, [&](const auto& entry) { return !std::ranges::binary_search(sound, entry.first); });

    Steps steps;
    std::vector<Trace> traces;
    for (const KeyRow& row : keys_.rows) steps.add(traces.emplace_back(trace_of(row, column, places)).past);
    for (std::size_t i = 0; i < traces.size(); ++i) {
      const KeyRow& row = keys_.rows[i];
      if (row.rows == 1 && std::isfinite(traces[i].tonight.value) && traces[i].past.size() >= k_nights_to_learn)
        judge_number(row, name, traces[i], steps);
    }
  }

 private:
  [[nodiscard]] std::string key_name() const { return join(keys_.key, ", "); }

  [[nodiscard]] Message key_words(const KeyRow& row) const {
    const std::string unnamed = "one " + key_name();
    if (row.labels.empty()) return unnamed;
    const std::string named = key_name() + " " + excerpt(join(row.labels, ", "));
    return row.is_private ? Message::quoting(named, unnamed) : Message::naming(named, unnamed);
  }

  void report_rows(const KeyRow& row, double rows, const std::string& problem) const {
    context_.sheet.add_decided({.name = k_key_rows,
                                .topic = {.key = row.id},
                                .columns = keys_.key,
                                .key_labels = row.is_private ? Names{} : row.labels,
                                .reason = rows > 1 ? Reason::above : Reason::below,
                                .value = rows,
                                .lower = 1,
                                .upper = 1,
                                .may_be_accepted = rows == 0},
                               Status::fail, key_words(row) + problem);
  }

  /// Those that were there on the last night that is not at fault for lacking them.
  [[nodiscard]] std::vector<const KeyRow*> missing_keys() const {
    std::map<TextId, const KeyRow*> known;
    for (const auto& [dated, night] : nights_) {
      for (const KeyRow& row : night.keys->rows) {
        if (tonight_.find(row.id) == nullptr) known[row.id] = &row;
      }
    }
    std::vector<const KeyRow*> missing;
    for (const auto& [id, row] : known) {
      std::vector<const DatedNight*> past = context_.lessons.about({.key = id});
      std::erase_if(past, [&](const DatedNight* dated) { return !nights_.contains(dated); });
      if (!past.empty() && nights_.at(past.back()).find(id) != nullptr) missing.push_back(row);
    }
    return missing;
  }

  /// A loss that was reported or accepted is no sign that keys come and go.
  [[nodiscard]] Reading lost_between(const KeyNight& before, const KeyNight& after, const When& when,
                                     const std::set<Topic>& faults = {}) const {
    const auto is_lost = [&](const KeyRow& row) {
      return after.find(row.id) == nullptr && !faults.contains({.key = row.id}) &&
             !context_.lessons.has_baseline({.key = row.id});
    };
    const auto all = static_cast<double>(before.keys->rows.size());
    return {&when, static_cast<double>(std::ranges::count_if(before.keys->rows, is_lost)) / all, all};
  }

  [[nodiscard]] Trace losses() const {
    Trace trace{.words = percent};
    const KeyNight* before = nullptr;
    for (const DatedNight* dated : context_.lessons.about({})) {
      const auto night = nights_.find(dated);
      if (night == nights_.end() || !context_.lessons.is_within(*dated, k_key_nights_remembered)) continue;
      if (before != nullptr)
        trace.past.push_back(lost_between(*before, night->second, dated->when, dated->night->faults));
      before = &night->second;
    }
    return trace;
  }

  [[nodiscard]] Trace trace_of(const KeyRow& row, std::size_t column,
                               const std::map<const DatedNight*, std::size_t>& places) const {
    Trace trace{.tonight = {&context_.tonight, row.numbers[column]},
                .words = [](double value) { return short_number(value, 9); }};
    for (const DatedNight* dated : context_.lessons.about({.key = row.id, .column = lower(keys_.columns[column])})) {
      const auto place = places.find(dated);
      const KeyRow* then = place != places.end() ? nights_.at(dated).find(row.id) : nullptr;
      if (then != nullptr && then->rows == 1 && std::isfinite(then->numbers[place->second]))
        trace.past.push_back({&dated->when, then->numbers[place->second]});
    }
    return trace;
  }

  static LevelScale scale_for(const Trace& trace, const Steps& steps) {
    const double grain = steps.grain();
    const double level = std::abs(trace.past.back().value);
    // A count varies by its square root, and so its logarithm by one over that.
    const double by_chance = std::sqrt(grain / (level + grain));
    const bool is_steady = steps.is_running_total() || steps.rising + steps.falling == 0;
    const double noise = std::max(is_steady ? k_least_total_noise : k_least_key_noise, by_chance);
    if (steps.has_negatives) return {std::identity{}, noise * (level + grain)};
    return {[grain](double value) { return std::asinh(value / grain); }, noise};
  }

  void judge_number(const KeyRow& row, const std::string& column, const Trace& trace, const Steps& steps) const {
    Signal signal{.name = k_key_value,
                  .topic = {.key = row.id, .column = lower(column)},
                  .columns = {column},
                  .key_labels = row.is_private ? Names{} : row.labels,
                  .family = Family::parts};
    const double before = trace.past.back().value;
    const double fall = before - trace.tonight.value;
    Surprise surprise = level_surprise(trace.past, trace.tonight, scale_for(trace, steps));
    const bool has_fallen = steps.is_running_total() && fall > std::max(k_least_fall, 2 * steps.largest_fall) * before +
                                                                   std::sqrt(before * steps.grain());
    if (has_fallen) surprise = {k_certain};
    context_.sheet.add(std::move(signal), trace, surprise,
                       [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
                         const Message subject = Message{column + " of "} + key_words(row);
                         if (has_fallen)
                           return subject + " is a running total, and fell" +
                                  Message::naming(" from " + trace.words(before) + " to " + value, "");
                         return subject + (fall > 0 ? " dropped" : " jumped") +
                                Message::naming(" to " + value + ", usually " + usual, "");
                       });
  }

  const WatchContext& context_;
  const KeyProfile& keys_;
  KeyNight tonight_;
  std::map<const DatedNight*, KeyNight> nights_;  // In the order of time, as they lie in one vector.
};

}  // namespace

void judge_keys(const WatchContext& context) {
  if (!context.profile.keys || context.profile.table.rows == 0) return;
  const KeyJudge judge{context};
  judge.judge_repeats();
  judge.judge_absences();
  for (std::size_t column = 0; column < context.profile.keys->columns.size(); ++column) judge.judge_numbers_in(column);
}

}  // namespace tidemark
