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
/// A key's number is judged by its own noise. However steady it has been, it may be about half off.
constexpr double k_least_key_noise = 0.06;
/// A running total, or a number that never changes, fails when it is about a third off.
constexpr double k_least_total_noise = 0.04;
/// A running total has at most so many corrections for each rise, and rises in at least the other share of its steps.
constexpr double k_falls_to_a_rise = 0.125;
constexpr double k_least_rising = 0.2;
/// A number that changes in no more of its steps is a fact about the key.
constexpr double k_most_edited = 0.02;
/// A fall of a running total is a correction up to this share of it, or up to twice the largest that the key has had.
constexpr double k_least_fall = 0.01;
/// A small count is corrected by more than that: by up to so many times its square root.
constexpr double k_recounts = 2;

/// Of a thousand keys or more, this share may come or go in a night as mere news.
constexpr double k_keys_of_a_long_list = 1000;
constexpr double k_few_keys = 0.005;
/// Until it is known whether keys come and go, this share of a list may.
constexpr double k_few_keys_at_first = 0.01;
/// That so many keys keep their numbers is no chance.
constexpr double k_keys_to_see_stalling = 20;
/// Where keys have come or gone on so many nights, they do so by nature.
constexpr std::ptrdiff_t k_nights_of_turnover = 2;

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
    return !has_negatives && all > 0 && falling <= k_falls_to_a_rise * rising && rising >= k_least_rising * all;
  }
  [[nodiscard]] bool is_steady() const { return is_running_total() || rising + falling <= k_most_edited * all; }
  /// The least step that its numbers take.
  [[nodiscard]] double grain() const { return has_fractions ? sum / values / 100 : 1; }
};

class KeyJudge {
 public:
  explicit KeyJudge(const WatchContext& context)
      : context_{context},
        keys_{context.profile.keys.value()},
        tonight_{index_keys(keys_)},
        breaks_{context.lessons.breaks({})} {
    for (const DatedNight& dated : context.lessons.nights()) {
      const std::optional<KeyProfile>& then = dated.night->profile.keys;
      if (then && then->key == keys_.key && then->listed && !then->rows.empty()) nights_[&dated] = index_keys(*then);
    }
  }

  void judge_repeats() const {
    if (!keys_.listed && keys_.repeated > 0 && !were_repeats_accepted()) {
      context_.sheet.add_decided(
          {"repeated_keys", {}, {.value = keys_.repeated, .columns = keys_.key}}, Status::fail,
          fmt::format("{} of {} more than one row", counted(static_cast<std::size_t>(keys_.repeated), "value"),
                      key_name() + " have"));
    }
    for (const KeyRow& row : keys_.rows) {
      if (row.rows <= 1) continue;
      const KeyRow* before = last_seen(row.id);
      if (before == nullptr || before->rows < row.rows || !context_.lessons.was_ever_accepted({.key = row.id}))
        report_rows(row, row.rows, fmt::format(" has {}, not one", counted(static_cast<std::size_t>(row.rows), "row")));
    }
  }

  /// Where keys come and go by nature, only many at once are a shift.
  void judge_turnover() const {
    std::vector<const DatedNight*> past = context_.lessons.about({});
    std::erase_if(past, [&](const DatedNight* dated) { return !nights_.contains(dated); });
    if (past.empty() || !keys_.listed) return;
    const Trace losses = turnover(past, [&](const DatedNight* before, const KeyNight& after, const DatedNight* dated) {
      return std::ranges::count_if(nights_.at(before).keys->rows, [&](const KeyRow& row) {
        // A loss that was reported is no sign that keys come and go.
        return after.find(row.id) == nullptr && (dated == nullptr || !dated->night->faults.contains({.key = row.id}));
      });
    });
    if (!judge_pace("missing_keys", losses, "gone")) {
      for (const KeyRow* row : missing_keys()) report_rows(*row, 0, " is missing");
    }
    const Trace gains = turnover(past, [&](const DatedNight* before, const KeyNight& after, const DatedNight* dated) {
      return std::ranges::count_if(after.keys->rows, [&](const KeyRow& row) {
        if (nights_.at(before).find(row.id) != nullptr) return false;
        return dated != nullptr || std::ranges::none_of(past, [&](const DatedNight* any) {
                 return nights_.at(any).find(row.id) != nullptr;
               });
      });
    });
    if (!judge_pace("new_keys", gains, "new") && gains.tonight.value > 0 && gains.past.size() + 1 >= k_nights_to_learn)
      context_.sheet.add_decided(pace_signal("new_keys", gains), Status::fail,
                                 count_words(gains, "new") + ", and none had come before");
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
    judge_stalling(name, traces, steps);
    for (std::size_t i = 0; i < traces.size(); ++i) {
      const KeyRow& row = keys_.rows[i];
      if (row.rows != 1 || !std::isfinite(traces[i].tonight.value) || traces[i].past.size() < k_nights_to_learn)
        continue;
      const std::vector<Break> breaks = context_.lessons.breaks({.key = row.id, .column = lower(name)});
      traces[i].tonight.breaks = breaks;
      judge_number(row, name, traces[i], steps);
    }
  }

 private:
  /// The column's own signal sees this only while no key comes or goes.
  void judge_stalling(const std::string& column, const std::vector<Trace>& traces, const Steps& steps) const {
    if (2 * (steps.rising + steps.falling) < steps.all) return;
    std::map<Timestamp, bool> has_moved;
    double kept = 0;
    for (const Trace& trace : traces) {
      if (trace.past.size() < k_nights_to_learn || !std::isfinite(trace.tonight.value)) continue;
      if (trace.tonight.value != trace.past.back().value) return;
      ++kept;
      for (std::size_t i = 1; i < trace.past.size(); ++i)
        has_moved[trace.past[i].when->time] |= trace.past[i].value != trace.past[i - 1].value;
    }
    const auto moved = [](const auto& night) { return night.second; };
    if (kept < k_keys_to_see_stalling || !std::ranges::all_of(has_moved, moved)) return;
    const WatchedNight& previous = *context_.lessons.previous();
    const Topic topic{.column = lower(column)};
    if (is_same_data(previous.profile.table, context_.profile.table) && !previous.faults.contains(topic)) return;
    context_.sheet.add_decided({"unchanged", topic, {.value = 1, .columns = {column}}}, Status::fail,
                               fmt::format("{} has just the values of {} for each {}, and had changed on each night",
                                           column, context_.zone.brief(has_moved.rbegin()->first), key_name()));
  }

  [[nodiscard]] std::string key_name() const { return join(keys_.key, ", "); }

  [[nodiscard]] Message key_words(const KeyRow& row) const {
    const std::string unnamed = "one " + key_name();
    if (row.labels.empty()) return unnamed;
    const std::string named = key_name() + " " + excerpt(join(row.labels, ", "));
    return row.is_private ? Message::quoting(named, unnamed) : Message::naming(named, unnamed);
  }

  void report_rows(const KeyRow& row, double rows, const std::string& problem) const {
    const Finding finding{.reason = rows > 1 ? Reason::above : Reason::below,
                          .value = rows,
                          .lower = 1,
                          .upper = 1,
                          .columns = keys_.key,
                          .nature = rows > 1 ? Nature::defect : Nature::shift};
    context_.sheet.add_decided(
        {"key_rows", {.key = row.id}, finding, Family::parts, row.is_private ? Names{} : row.labels}, Status::fail,
        key_words(row) + problem);
  }

  /// On the last night that may be learnt from for the key. Null if that lacks it.
  [[nodiscard]] const KeyRow* last_seen(TextId id) const {
    std::vector<const DatedNight*> past = context_.lessons.about({.key = id});
    std::erase_if(past, [&](const DatedNight* dated) { return !nights_.contains(dated); });
    return past.empty() ? nullptr : nights_.at(past.back()).find(id);
  }

  [[nodiscard]] bool were_repeats_accepted() const {
    const std::vector<const DatedNight*> past = context_.lessons.about({});
    if (past.empty() || !context_.lessons.was_ever_accepted({})) return false;
    const std::optional<KeyProfile>& last = past.back()->night->profile.keys;
    return last && 2 * last->repeated >= keys_.repeated;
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
      if (last_seen(id) != nullptr) missing.push_back(row);
    }
    return missing;
  }

  /// The keys that `count` finds from each night to the next, as a share of the earlier one's. Tonight has no date.
  template <class Count>
  [[nodiscard]] Trace turnover(const std::vector<const DatedNight*>& past, const Count& count) const {
    const auto reading = [&](const DatedNight* before, const KeyNight& after, const DatedNight* dated) {
      // Keys have come and gone on the nights that were not learnt, too.
      const std::vector<DatedNight>& nights = context_.lessons.nights();
      const auto gap = (dated != nullptr ? dated : nights.data() + nights.size()) - before;
      const double all = static_cast<double>(nights_.at(before).keys->rows.size()) * static_cast<double>(gap);
      return Reading{dated != nullptr ? &dated->when : &context_.tonight,
                     std::min(1.0, static_cast<double>(count(before, after, dated)) / all), all, breaks_};
    };
    Trace trace{.tonight = reading(past.back(), tonight_, nullptr), .words = percent};
    for (std::size_t i = 1; i < past.size(); ++i)
      trace.past.push_back(reading(past[i - 1], nights_.at(past[i]), past[i]));
    trace.forget_breaks();
    return trace;
  }

  [[nodiscard]] Signal pace_signal(SignalKind kind, const Trace& trace) const {
    return {kind, {}, {.reason = Reason::above, .value = trace.tonight.value, .columns = keys_.key}, Family::table};
  }

  [[nodiscard]] std::string count_words(const Trace& trace, const char* state) const {
    const auto count = static_cast<std::size_t>(std::round(trace.tonight.value * trace.tonight.of));
    return fmt::format("{} of {} {} {}", counted(count, "value"), key_name(), count == 1 ? "is" : "are", state);
  }

  /// False if keys do not come or go like that in this table, and so each is a change of its own.
  bool judge_pace(SignalKind kind, const Trace& trace, const char* state) const {
    const Reading& now = trace.tonight;
    const auto nights = std::ranges::count_if(trace.past, [](const Reading& one) { return one.value > 0; });
    const auto keys = static_cast<double>(keys_.rows.size());
    const double count = std::round(now.value * now.of);
    const bool is_long = keys + count >= k_keys_of_a_long_list;
    if (nights >= k_nights_of_turnover || (nights > 0 && (is_long || trace.past.size() < k_nights_to_learn))) {
      context_.sheet.add(pace_signal(kind, trace), trace, share_surprise(trace.past, now, Side::rise, kind->trait),
                         [&](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
                           return fmt::format("{}: {} of them, usually {}", count_words(trace, state), value, usual);
                         });
      return true;
    }
    const double few = trace.past.size() + 1 < k_nights_to_learn ? k_few_keys_at_first : is_long ? k_few_keys : 0;
    if (few == 0 || count > few * keys) return false;
    Signal news = pace_signal(kind, trace);
    news.finding.nature = Nature::news;
    if (now.value > 0)
      context_.sheet.add_decided(news, Status::warn,
                                 fmt::format("{}, of {}", count_words(trace, state), short_number(keys, 9)));
    return true;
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
    const double noise = std::max(steps.is_steady() ? k_least_total_noise : k_least_key_noise, by_chance);
    if (steps.has_negatives) return {std::identity{}, noise * (level + grain)};
    return {[grain](double value) { return std::asinh(value / grain); }, noise};
  }

  void judge_number(const KeyRow& row, const std::string& column, const Trace& trace, const Steps& steps) const {
    Signal signal{"key_value",
                  {.key = row.id, .column = lower(column)},
                  {.columns = {column}},
                  Family::parts,
                  row.is_private ? Names{} : row.labels};
    signal.is_step = steps.is_steady();
    Steps own;
    own.add(trace.past);
    const double before = trace.past.back().value;
    const double fall = before - trace.tonight.value;
    Surprise surprise = level_surprise(trace.past, trace.tonight, scale_for(trace, steps));
    const bool has_fallen = steps.is_running_total() && fall > std::max(k_least_fall, 2 * own.largest_fall) * before +
                                                                   k_recounts * std::sqrt(before * steps.grain());
    if (has_fallen) surprise = {k_certain, -fall / before};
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
  std::vector<Break> breaks_;                     // Of the rows.
  std::map<const DatedNight*, KeyNight> nights_;  // In the order of time, as they lie in one vector.
};

}  // namespace

void judge_keys(const WatchContext& context) {
  if (!context.profile.keys || context.profile.table.rows == 0) return;
  const KeyJudge judge{context};
  judge.judge_repeats();
  judge.judge_turnover();
  for (std::size_t column = 0; column < context.profile.keys->columns.size(); ++column) judge.judge_numbers_in(column);
}

}  // namespace tidemark
