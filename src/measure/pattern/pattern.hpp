#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/setting.hpp"

namespace tidemark {

/// Each step has two of the bits that the engine computes for an event.
constexpr std::size_t k_max_steps = 30;

/// Which event a step takes, counted from the last one taken; or, for the last two, which event breaks the attempt.
enum class Contiguity { next, followed_by, followed_by_any, not_next, not_followed_by };

enum class Skip { none, to_next, past_last_event, to_first, to_last };

constexpr std::size_t k_unbounded = SIZE_MAX;

struct Step {
  Location where{};
  std::string name{};
  std::string condition{};  ///< SQL. Empty for any event.
  std::string until{};      ///< SQL. Empty for none.
  Contiguity contiguity = Contiguity::followed_by;
  Contiguity inner = Contiguity::followed_by;  ///< Between its own events.
  std::size_t least = 1;                       ///< At least 1: a minimum of 0 is `optional`.
  std::size_t most = 1;
  bool optional = false;
  bool greedy = false;

  [[nodiscard]] bool forbids() const { return contiguity >= Contiguity::not_next; }
};

/// A sequence of events, with Flink CEP's semantics.
struct Pattern {
  Location where{};
  std::vector<Step> steps{};
  std::optional<Millis> within{};  ///< Exclusive.
  Skip skip = Skip::none;
  std::size_t skip_step = 0;
  std::string filter{};       ///< SQL. Other rows are not events at all.
  std::string time_column{};  ///< Empty where it is left to the caller, as is `key`.
  Names key{};
};

/// `more_keys` are the caller's own. Throws UsageError, with every mistake that it can find.
[[nodiscard]] Pattern parse_pattern(const Setting& setting, const Names& more_keys = {});

}  // namespace tidemark
