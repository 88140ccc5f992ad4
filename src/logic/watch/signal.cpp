#include "logic/watch/signal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

namespace tidemark {
namespace {

/// By family. What one does not use goes to the columns.
constexpr std::array k_budget_shares{0.3, 0.5, 0.2};
/// A warning is allowed to be this many times as common as a failure.
constexpr double k_warnings_per_failure = 4;
/// No budget makes anything of less.
constexpr double k_least_score = 1;
constexpr std::size_t k_nights_called_usual = 28;

std::size_t index_of(Family family) { return static_cast<std::size_t>(family); }

void fill_from_trace(Signal& signal, const Trace& trace, const Surprise& surprise) {
  signal.value = trace.tonight.value;
  signal.reason = surprise.rose ? Reason::above : Reason::below;
  // A weekday's few readings make too narrow a range, unless the message names it or the whole range hides the fault.
  const bool is_by_weekday =
      surprise.is_weekly && (trace.names_weekday || is_matched(trace.past, signal.value, Side::both));
  std::vector<double> usual;
  for (const Reading& one : trace.past) {
    signal.past.push_back({one.when->time, one.value});
    if (!is_by_weekday || one.when->weekday == trace.tonight.when->weekday) usual.push_back(one.value);
  }
  if (usual.empty()) std::ranges::transform(trace.past, std::back_inserter(usual), &Reading::value);
  const auto [least, most] = std::ranges::minmax(std::span{usual}.last(std::min(usual.size(), k_nights_called_usual)));
  signal.lower = least;
  signal.upper = most;
}

}  // namespace

std::string percent(double share) { return short_number(100 * share, share > 0.99 ? 4 : 2) + "%"; }

std::string usual_range(const Signal& signal, const Trace& trace) {
  const std::string lower = trace.words(signal.lower);
  const std::string upper = trace.words(signal.upper);
  return lower == upper ? lower : lower + " to " + upper;
}

void SignalSheet::add(Signal signal, const Trace& trace, const Surprise& surprise, const Words& words) {
  if (trace.past.size() < k_nights_to_learn) return;
  ++tests_.at(index_of(signal.family));
  if (!(surprise.score >= k_least_score)) return;
  signal.score = surprise.score;
  fill_from_trace(signal, trace, surprise);
  signal.message = words(signal, trace.words(signal.value), usual_range(signal, trace));
  kept_.push_back(std::move(signal));
}

void SignalSheet::add_decided(Signal signal, Status status, Message message) {
  signal.status = status;
  signal.score = status == Status::fail ? k_certain : 0;
  signal.message = std::move(message);
  kept_.push_back(std::move(signal));
}

std::size_t SignalSheet::tests() const { return std::accumulate(tests_.begin(), tests_.end(), std::size_t{0}); }

std::vector<Signal> SignalSheet::weigh(double budget) && {
  std::array shares = k_budget_shares;
  if (tests_.at(index_of(Family::parts)) == 0)
    shares.at(index_of(Family::columns)) += shares.at(index_of(Family::parts));
  for (Signal& signal : kept_) {
    if (signal.status) continue;
    const std::size_t family = index_of(signal.family);
    const double failing = -std::log10(budget * shares.at(family) / static_cast<double>(tests_.at(family)));
    if (signal.score >= failing - std::log10(k_warnings_per_failure))
      signal.status = signal.score >= failing ? Status::fail : Status::warn;
  }
  std::erase_if(kept_, [](const Signal& signal) { return !signal.status; });
  std::ranges::stable_sort(kept_, std::greater{}, [](const Signal& signal) {
    return std::pair{*signal.status, signal.score};
  });
  return std::move(kept_);
}

}  // namespace tidemark
