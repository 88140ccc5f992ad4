#include "logic/watch/signal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace tidemark {
namespace {

/// By family. What one does not use goes to the columns.
constexpr std::array k_budget_shares{0.3, 0.35, 0.15, 0.2};
/// A fault that is held goes on while its signal is still off by this much of last night's move.
constexpr double k_still_off = 0.6;
/// A warning is allowed to be this many times as common as a failure.
constexpr double k_warnings_per_failure = 4;
/// No budget makes anything of less.
constexpr double k_least_score = 1;
constexpr std::size_t k_nights_called_usual = 28;

std::size_t index_of(Family family) { return static_cast<std::size_t>(family); }

void fill_from_trace(Signal& signal, const Trace& trace, const Surprise& surprise) {
  Finding& finding = signal.finding;
  signal.score = surprise.score;
  signal.is_level = !trace.is_of_events;
  signal.error = surprise.error;
  finding.score = surprise.score;
  finding.value = trace.tonight.value;
  finding.reason = surprise.error > 0 ? Reason::above : Reason::below;
  finding.history_points = trace.past.size();
  std::vector<double> usual;
  std::vector<double> of_its_weekday;
  for (const Reading& one : trace.past) {
    signal.past.push_back({one.when->time, one.value});
    if (!surprise.rests_on(one.when)) continue;
    usual.push_back(one.value);
    if (one.when->weekday == trace.tonight.when->weekday) of_its_weekday.push_back(one.value);
  }
  if (usual.empty()) usual.push_back(trace.past.back().value);
  const auto range_of = [](std::span<const double> values) {
    return std::ranges::minmax(values.last(std::min(values.size(), k_nights_called_usual)));
  };
  auto range = range_of(usual);
  // A weekday's few readings make too narrow a range, unless the message names it or the whole range hides the fault.
  const bool is_hidden = finding.value >= range.min && finding.value <= range.max;
  if (surprise.is_weekly && (trace.names_weekday || is_hidden) && !of_its_weekday.empty())
    range = range_of(of_its_weekday);
  finding.lower = range.min;
  finding.upper = range.max;
}

/// "45 to 55", or one value if those read the same.
std::string usual_range(const Finding& finding, const Trace& trace) {
  const std::string lower = trace.words(finding.lower);
  const std::string upper = trace.words(finding.upper);
  return lower == upper ? lower : lower + " to " + upper;
}

}  // namespace

void Trace::forget_breaks() {
  is_of_events = true;
  const std::span<const Break> breaks = std::exchange(tonight.breaks, {});
  std::erase_if(past, [&](const Reading& one) {
    return std::ranges::any_of(breaks, [&](const Break& at) {
      return at.is_on_trial ? at.time <= one.when->time : at.is_own && at.time == one.when->time;
    });
  });
}

double typical(const Trace& trace) {
  std::vector<double> values;
  std::ranges::transform(trace.past, std::back_inserter(values), &Reading::value);
  if (values.empty()) return 0;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

std::string percent(double share) { return short_number(100 * share, share > 0.99 ? 4 : 2) + "%"; }

void SignalSheet::add(Signal signal, const Trace& trace, const Surprise& surprise, const Words& words) {
  if (trace.past.size() < k_nights_to_learn) return;
  ++tests_.at(index_of(signal.family));
  if (surprise.is_old_level && std::ranges::count(changes_, signal.topic, &Change::topic) == 0)
    changes_.push_back({signal.topic, trace.tonight.when->time, Nature::shift, signal.kind.name()});
  const double held = surprise.error != 0 ? held_move_(signal) : 0;
  if (held != 0 && surprise.error / held >= k_still_off) signal.finding.status = Status::fail;
  if (!signal.fails() && !(surprise.score >= k_least_score)) return;
  fill_from_trace(signal, trace, surprise);
  signal.finding.message = words(signal, trace.words(signal.finding.value), usual_range(signal.finding, trace));
  kept_.push_back(std::move(signal));
}

void SignalSheet::add_decided(Signal signal, Status status, Message message) {
  signal.finding.status = status;
  if (signal.finding.reason == Reason::within) signal.finding.reason = Reason::unexpected;
  signal.finding.message = std::move(message);
  signal.score = status == Status::fail ? k_certain : 0;
  kept_.push_back(std::move(signal));
}

void SignalSheet::add_news(Signal signal, Timestamp tonight, Message message) {
  changes_.push_back({signal.topic, tonight, Nature::news, signal.kind.name()});
  signal.finding.nature = Nature::news;
  add_decided(std::move(signal), Status::warn, std::move(message));
}

std::size_t SignalSheet::tests() const { return std::accumulate(tests_.begin(), tests_.end(), std::size_t{0}); }

std::vector<Signal> SignalSheet::weigh(double budget) {
  std::array shares = k_budget_shares;
  for (const Family family : {Family::parts, Family::rules}) {
    if (tests_.at(index_of(family)) == 0) shares.at(index_of(Family::columns)) += shares.at(index_of(family));
  }
  for (Signal& signal : kept_) {
    if (signal.finding.status != Status::pass) continue;
    const std::size_t family = index_of(signal.family);
    const double failing = -std::log10(budget * shares.at(family) / static_cast<double>(tests_.at(family)));
    if (signal.score >= failing - std::log10(k_warnings_per_failure))
      signal.finding.status = signal.score >= failing ? Status::fail : Status::warn;
  }
  std::erase_if(kept_, [](const Signal& signal) { return signal.finding.status == Status::pass; });
  std::ranges::stable_sort(kept_, std::greater{}, [](const Signal& signal) {
    return std::pair{signal.finding.status, signal.score};
  });
  return std::exchange(kept_, {});
}

}  // namespace tidemark
