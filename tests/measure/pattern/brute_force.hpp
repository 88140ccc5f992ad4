#pragma once

#include <algorithm>
#include <set>

#include "measure/pattern/automaton.hpp"

namespace tidemark {

/// Each event taken, as its index and step.
using Assignment = std::vector<std::pair<std::size_t, std::size_t>>;

/// Finds matches by trying every way to give events to steps, and holding each against the rules.
class BruteForce {
 public:
  BruteForce(const Pattern& pattern, const std::vector<PatternEvent>& events)
      : steps_{pattern.steps}, pattern_{pattern}, events_{events} {}

  std::set<Assignment> matches() {
    Assignment none;
    grow(none);
    std::ranges::sort(found_);
    std::set<Assignment> reported;
    std::size_t resume = 0;
    for (const auto& [start, completion, match] : found_) {
      if (start < resume) continue;
      reported.insert(match);
      std::vector<std::size_t> named;
      for (const auto& [event, step] : match) {
        if (step == pattern_.skip_step) named.push_back(event);
      }
      if (pattern_.skip == Skip::to_next) resume = start + 1;
      if (pattern_.skip == Skip::past_last_event) resume = match.back().first + 1;
      if (pattern_.skip == Skip::to_first && !named.empty()) resume = named.front();
      if (pattern_.skip == Skip::to_last && !named.empty()) resume = named.back();
    }
    return reported;
  }

  /// Whether two matches start and finish together, so that the rules leave open which one a skip keeps.
  [[nodiscard]] bool has_tie() const {
    return std::ranges::adjacent_find(found_, [](const auto& a, const auto& b) {
             return std::get<0>(a) == std::get<0>(b) && std::get<1>(a) == std::get<1>(b);
           }) != found_.end();
  }

 private:
  [[nodiscard]] bool fits(std::size_t event, std::size_t step) const {
    return (events_[event].bits & condition_bit(step)) != 0;
  }
  [[nodiscard]] bool stops(std::size_t event, std::size_t step) const {
    return (events_[event].bits & until_bit(step)) != 0;
  }
  [[nodiscard]] static std::size_t repeats(const Assignment& taken) {
    return static_cast<std::size_t>(std::ranges::count(taken, taken.back().second, &Assignment::value_type::second));
  }
  [[nodiscard]] bool is_greedy(const Assignment& taken) const {
    return steps_[taken.back().second].greedy && repeats(taken) < steps_[taken.back().second].most;
  }
  /// The first event outside the attempt's window.
  [[nodiscard]] std::size_t window_end(const Assignment& taken) const {
    std::size_t end = taken[0].first;
    while (end < events_.size() &&
           (!pattern_.within || events_[end].time - events_[taken[0].first].time < *pattern_.within))
      ++end;
    return end;
  }

  /// Whether the attempt may leave its step for `target`, over the events before `end`.
  [[nodiscard]] bool may_leave(const Assignment& taken, std::size_t target, std::size_t end, bool greedy) const {
    const auto [last, from] = taken.back();
    if (repeats(taken) < steps_[from].least) return false;
    for (std::size_t step = from + 1; step < target; ++step) {
      if (!steps_[step].forbids() && !steps_[step].optional) return false;
      for (std::size_t event = last + 1; steps_[step].forbids() && event < end; ++event) {
        if (fits(event, step) && (event == last + 1 || steps_[step].contiguity == Contiguity::not_followed_by))
          return false;
      }
    }
    for (std::size_t event = last + 1; greedy && event < end && !stops(event, from); ++event) {
      if (fits(event, from)) return false;
    }
    return true;
  }

  [[nodiscard]] bool may_take(const Assignment& taken, std::size_t event, std::size_t step) const {
    if (!fits(event, step) || stops(event, step) || steps_[step].forbids()) return false;
    if (taken.empty())
      return std::all_of(&steps_[0], &steps_[step], [](const Step& before) { return before.optional; });
    const bool loops = taken.back().second == step;
    if (loops ? repeats(taken) == steps_[step].most : !may_leave(taken, step, event + 1, is_greedy(taken)))
      return false;
    const Contiguity how = loops ? steps_[step].inner : steps_[step].contiguity;
    for (std::size_t between = taken.back().first + 1; between < event; ++between) {
      if (how == Contiguity::next || (how == Contiguity::followed_by && fits(between, step)) ||
          (loops && stops(between, step)))
        return false;
    }
    return event < window_end(taken);
  }

  /// When the attempt is known to be a match, counting events twice so that a window can end between two.
  [[nodiscard]] std::optional<std::size_t> completion(const Assignment& taken) const {
    const auto [last, from] = taken.back();
    const std::size_t end = window_end(taken);
    std::optional<Contiguity> guard;
    for (std::size_t step = from + 1; step < steps_.size() && steps_[step].forbids(); ++step)
      guard = steps_[step].contiguity;
    const std::size_t tested = !guard ? last + 1 : guard == Contiguity::not_next ? last + 2 : end;
    if (tested > end || !may_leave(taken, steps_.size(), tested, is_greedy(taken))) return std::nullopt;
    if (guard) return guard == Contiguity::not_next ? 2 * last + 2 : 2 * end - 1;
    if (!is_greedy(taken)) return 2 * last;
    for (std::size_t event = last + 1; event < end; ++event) {
      if (may_take(taken, event, from)) return std::nullopt;
      if (stops(event, from) || steps_[from].inner == Contiguity::next) return 2 * event;
    }
    return 2 * end - 1;
  }

  void grow(Assignment& taken) {
    if (const auto when = taken.empty() ? std::nullopt : completion(taken))
      found_.emplace_back(taken[0].first, *when, taken);
    for (std::size_t event = taken.empty() ? 0 : taken.back().first + 1; event < events_.size(); ++event) {
      for (std::size_t step = taken.empty() ? 0 : taken.back().second; step < steps_.size(); ++step) {
        if (!may_take(taken, event, step)) continue;
        taken.emplace_back(event, step);
        grow(taken);
        taken.pop_back();
      }
    }
  }

  const std::vector<Step>& steps_;
  const Pattern& pattern_;
  const std::vector<PatternEvent>& events_;
  std::vector<std::tuple<std::size_t, std::size_t, Assignment>> found_;
};

}  // namespace tidemark
