#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "measure/pattern/pattern.hpp"

namespace tidemark {

constexpr std::size_t k_max_attempts = 100'000;  ///< Alive at once, for one key.

[[nodiscard]] constexpr std::uint64_t condition_bit(std::size_t step) { return std::uint64_t{1} << (2 * step); }
[[nodiscard]] constexpr std::uint64_t until_bit(std::size_t step) { return condition_bit(step) << 1U; }

struct PatternEvent {
  Timestamp time{};
  std::uint64_t bits = 0;  ///< The conditions that it fits.
  std::int64_t row = 0;    ///< The caller's name for it.
};

struct Taken {
  std::size_t step;
  Timestamp time;
  std::int64_t row;
};

enum class Ending { match, timeout, pending };

/// How an attempt ended, short of being broken.
struct Found {
  Ending ending;
  Timestamp decided;              ///< The time of the event that settled it, or the last instant of its window.
  bool by_deadline;               ///< Which of the two.
  std::span<const Taken> events;  ///< In order. Valid during the call that receives it.
};

/// The pattern has outgrown a limit in this step.
struct Explosion : Error {
  Explosion(const Step& step, const std::string& excess);
};

/// Matches the events of one key after another. It holds only the attempts that are still alive.
class Automaton {
 public:
  /// Without `unfinished`, only matches are reported.
  Automaton(const Pattern& pattern, bool unfinished, std::function<void(const Found&)> report);
  Automaton(const Automaton&) = delete;
  Automaton& operator=(const Automaton&) = delete;
  ~Automaton();

  /// Times must not go back within a key. Throws Explosion.
  void feed(const PatternEvent& event);
  /// Ends the key, whose events are known through `horizon`. A window that reaches further is still open.
  void finish(Timestamp horizon = Timestamp::max());

 private:
  class Run;
  std::unique_ptr<Run> run_;
};

}  // namespace tidemark
