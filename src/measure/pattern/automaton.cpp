#include "measure/pattern/automaton.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>

namespace tidemark {
namespace {

constexpr std::size_t k_end = SIZE_MAX;
// Results that overlap so heavily are no answer to anything, and would take for ever to list.
constexpr std::size_t k_free_results = 10'000'000;
constexpr std::size_t k_results_per_event = 100;

/// What an attempt has taken. Its newest events are a stretch of its step's list, so a long loop costs one node.
struct Trail {
  std::shared_ptr<const Trail> earlier;
  std::size_t step;
  std::size_t begin;
  std::size_t end;
  std::size_t repeats;  ///< Of `step`.
  std::size_t length;
  std::size_t start;  ///< The position of the first event among those of its key.
  Timestamp start_time;
  bool reported = false;
};

/// What an attempt waits for, and the bits that break it meanwhile.
struct Wait {
  std::size_t step = k_end;
  Contiguity how = Contiguity::followed_by;
  std::uint64_t not_next = 0;
  std::uint64_t not_followed_by = 0;
  std::uint64_t greedy = 0;
  std::uint64_t until = 0;  ///< Ends a loop, and lifts `greedy` from an attempt that has left it.
  bool in_loop = false;
  bool longest = false;  ///< It is a match once the loop can take no more.
};

struct Attempt {
  std::shared_ptr<Trail> trail;
  Wait wait;
};

struct Completed {
  std::shared_ptr<Trail> trail;
  Timestamp decided;
  bool by_deadline;
};

/// The events that attempts have taken for one step. Positions in it stay valid as the old ones go.
struct StepEvents {
  struct Entry {
    std::size_t position;
    Timestamp time;
    std::int64_t row;
  };
  std::deque<Entry> entries;
  std::size_t dropped = 0;
};

/// The ways on from a step: the next steps up to a required one, or the end, each behind the not-steps between.
std::vector<Wait> exits_of(const std::vector<Step>& steps, std::size_t from) {
  std::vector<Wait> exits;
  Wait wait;
  for (std::size_t i = from + 1; i < steps.size(); ++i) {
    if (steps[i].forbids()) {
      const bool next = steps[i].contiguity == Contiguity::not_next;
      (next ? wait.not_next : wait.not_followed_by) |= condition_bit(i);
      wait.how = next ? Contiguity::next : Contiguity::followed_by;
      continue;
    }
    exits.push_back({i, steps[i].contiguity, wait.not_next, wait.not_followed_by});
    if (!steps[i].optional) return exits;
  }
  exits.push_back(wait);
  return exits;
}

}  // namespace

Explosion::Explosion(const Step& step, const std::string& excess)
    : Error{step.where, fmt::format("step {} makes {}", excerpt(step.name), excess),
            "shorten 'within', narrow the conditions, add a key or a skip strategy, or avoid followed_by_any and "
            "combinations"} {}

class Automaton::Run {
 public:
  Run(const Pattern& pattern, bool unfinished, std::function<void(const Found&)> report)
      : pattern_{pattern}, unfinished_{unfinished}, report_{std::move(report)}, taken_(pattern.steps.size()) {
    for (std::size_t i = 0; i < pattern.steps.size(); ++i) exits_.push_back(exits_of(pattern.steps, i));
  }

  void feed(const PatternEvent& event) {
    expire(event.time - k_instant);
    event_ = event;
    ++position_;
    oldest_ = attempts_.empty() ? position_ : attempts_.front().trail->start;  // Held matches start later still.
    if (!attempts_.empty() && (strict_ || (event.bits & interest_) != 0)) {
      std::swap(attempts_, waiting_);
      interest_ = 0;
      strict_ = false;
      for (Attempt& attempt : waiting_) advance(attempt);
      waiting_.clear();
    }
    for (std::size_t step = 0; step < exits_.size(); ++step) {
      if (accepts(step)) take(nullptr, step);
      if (!pattern_.steps[step].optional) break;
    }
    release();
  }

  void finish(Timestamp horizon) {
    expire(horizon);
    while (!attempts_.empty()) retire(horizon == Timestamp::max() ? Ending::timeout : Ending::pending, horizon);
    position_ = 0;
    results_ = 0;
    for (StepEvents& events : taken_) events.entries.clear();
  }

 private:
  [[nodiscard]] bool accepts(std::size_t step) const {
    return (event_.bits & (condition_bit(step) | until_bit(step))) == condition_bit(step);
  }

  void advance(Attempt& attempt) {
    Wait& wait = attempt.wait;
    const std::uint64_t bits = event_.bits;
    const bool stopped = (bits & wait.until) != 0;
    if (stopped) wait.greedy = 0;
    if ((bits & (wait.not_next | wait.not_followed_by | wait.greedy)) != 0) return;
    wait.not_next = 0;
    const bool fits = wait.step != k_end && (bits & condition_bit(wait.step)) != 0;
    const bool takes = fits && accepts(wait.step);
    if (takes) take(attempt.trail, wait.step);
    const bool waits_on = wait.how == Contiguity::followed_by_any || (wait.how == Contiguity::followed_by && !fits);
    if (waits_on && !(stopped && wait.in_loop)) return keep(std::move(attempt));
    if (wait.step == k_end) complete({attempt.trail, event_.time, false});
    if (wait.longest && !takes) complete({attempt.trail, last_time(*attempt.trail), false});
  }

  [[nodiscard]] std::shared_ptr<Trail> extend(const std::shared_ptr<Trail>& before, std::size_t step) {
    auto& [entries, dropped] = taken_[step];
    for (; !entries.empty() && entries.front().position < oldest_; ++dropped) entries.pop_front();
    if (entries.empty() || entries.back().position != position_)
      entries.push_back({position_, event_.time, event_.row});
    const std::size_t end = dropped + entries.size();
    if (!before) return std::make_shared<Trail>(Trail{nullptr, step, end - 1, end, 1, 1, position_, event_.time});
    const bool loops = before->step == step;
    const bool adjoins = loops && before->end == end - 1;
    return std::make_shared<Trail>(Trail{adjoins ? before->earlier : before, step, adjoins ? before->begin : end - 1,
                                         end, loops ? before->repeats + 1 : 1, before->length + 1, before->start,
                                         before->start_time});
  }

  void take(const std::shared_ptr<Trail>& before, std::size_t index) {
    const Step& step = pattern_.steps[index];
    const std::shared_ptr<Trail> trail = extend(before, index);
    const bool may_grow = trail->repeats < step.most;
    Wait loop{.step = index, .how = step.inner, .until = until_bit(index), .in_loop = true};
    for (Wait exit : trail->repeats < step.least ? std::span<const Wait>{} : exits_[index]) {
      if (may_grow && step.greedy) {
        exit.greedy = condition_bit(index);
        exit.until = until_bit(index);
      }
      if (exit.step != k_end || (exit.not_next | exit.not_followed_by) != 0) {
        keep({trail, exit});
      } else if (exit.greedy != 0) {
        loop.longest = true;
      } else {
        complete({trail, event_.time, false});
      }
    }
    if (may_grow) keep({trail, loop});
    if (attempts_.size() + held_.size() > k_max_attempts)
      throw Explosion{step, fmt::format("more than the limit of {} at once", counted(k_max_attempts, "open attempt"))};
  }

  void keep(Attempt attempt) {
    const Wait& wait = attempt.wait;
    strict_ = strict_ || wait.how == Contiguity::next || wait.not_next != 0;
    interest_ |= wait.not_followed_by | wait.greedy | wait.until | (wait.step == k_end ? 0 : condition_bit(wait.step));
    attempts_.push_back(std::move(attempt));
  }

  /// Ends the attempts whose windows lie wholly within what is known.
  void expire(Timestamp known) {
    while (pattern_.within && !attempts_.empty()) {
      const Timestamp last_instant = attempts_.front().trail->start_time + *pattern_.within - k_instant;
      if (last_instant > known) return;
      retire(Ending::timeout, known);
    }
  }

  /// Ends attempts together, and only then lets out the matches that waited behind them, as Flink does.
  void retire(Ending ending, Timestamp known) {
    ++round_;
    const auto deadline = [&](const Trail& trail) {
      return pattern_.within ? trail.start_time + *pattern_.within - k_instant : event_.time;
    };
    while (!attempts_.empty() && (ending == Ending::pending || deadline(*attempts_.front().trail) <= known)) {
      const auto& [trail, wait] = waiting_.emplace_back(std::move(attempts_.front()));
      attempts_.pop_front();
      if (wait.longest) complete({trail, last_time(*trail), false});
      if (wait.step == k_end && wait.how != Contiguity::next && ending == Ending::timeout)
        complete({trail, deadline(*trail), true});
    }
    release();
    for (const Attempt& attempt : waiting_) {
      if (unfinished_ && pattern_.within && !attempt.trail->reported)
        report(ending, {attempt.trail, deadline(*attempt.trail), true});
    }
    waiting_.clear();
  }

  void complete(Completed match) {
    if (pattern_.skip == Skip::none) return report(Ending::match, match);
    // Of matches that start and finish together, the longest goes first.
    held_.emplace(std::tuple{match.trail->start, position_ + round_, SIZE_MAX - match.trail->length}, std::move(match));
  }

  /// Reports the held matches that no earlier attempt can displace any more, and skips what each displaces.
  void release() {
    while (!held_.empty()) {
      const auto first_start = [&] { return held_.begin()->second.trail->start; };
      if (!attempts_.empty() && attempts_.front().trail->start < first_start()) return;
      const Completed match = std::move(held_.extract(held_.begin()).mapped());
      report(Ending::match, match);
      const std::size_t resume = resume_at(*match.trail);
      while (!held_.empty() && first_start() < resume) held_.erase(held_.begin());
      while (!attempts_.empty() && attempts_.front().trail->start < resume) attempts_.pop_front();
    }
  }

  [[nodiscard]] std::size_t resume_at(const Trail& match) const {
    if (pattern_.skip == Skip::to_next) return match.start + 1;
    if (pattern_.skip == Skip::past_last_event) return entry(match.step, match.end - 1).position + 1;
    std::size_t position = 0;
    for (const Trail* part = &match; part != nullptr; part = part->earlier.get()) {
      if (part->step != pattern_.skip_step) continue;
      if (pattern_.skip == Skip::to_last) return entry(part->step, part->end - 1).position;
      position = entry(part->step, part->begin).position;
    }
    return position;
  }

  [[nodiscard]] const StepEvents::Entry& entry(std::size_t step, std::size_t at) const {
    return taken_[step].entries[at - taken_[step].dropped];
  }
  [[nodiscard]] Timestamp last_time(const Trail& trail) const { return entry(trail.step, trail.end - 1).time; }

  void report(Ending ending, const Completed& found) {
    found.trail->reported = true;
    results_ += found.trail->length;
    if (results_ > k_free_results + k_results_per_event * position_) {
      throw Explosion{pattern_.steps[found.trail->step],
                      "results that hold more than the limit of 10 million events, and 100 for each one read"};
    }
    events_.clear();
    for (const Trail* part = found.trail.get(); part != nullptr; part = part->earlier.get()) {
      for (std::size_t at = part->end; at-- > part->begin;)
        events_.push_back({part->step, entry(part->step, at).time, entry(part->step, at).row});
    }
    std::ranges::reverse(events_);
    report_({ending, found.decided, found.by_deadline, events_});
  }

  const Pattern& pattern_;
  bool unfinished_;
  std::function<void(const Found&)> report_;
  std::vector<std::vector<Wait>> exits_;

  PatternEvent event_;
  std::size_t position_ = 0;
  std::size_t oldest_ = 0;
  std::size_t round_ = 0;
  std::size_t results_ = 0;
  std::deque<Attempt> attempts_;  // Ordered by start.
  std::deque<Attempt> waiting_;
  // An event passes all the attempts by, unless it has one of these bits or some attempt wants the very next event.
  std::uint64_t interest_ = 0;
  bool strict_ = false;
  std::multimap<std::tuple<std::size_t, std::size_t, std::size_t>, Completed> held_;
  std::vector<StepEvents> taken_;
  std::vector<Taken> events_;
};

Automaton::Automaton(const Pattern& pattern, bool unfinished, std::function<void(const Found&)> report)
    : run_{std::make_unique<Run>(pattern, unfinished, std::move(report))} {}
Automaton::~Automaton() = default;
void Automaton::feed(const PatternEvent& event) { run_->feed(event); }
void Automaton::finish(Timestamp horizon) { run_->finish(horizon); }

}  // namespace tidemark
