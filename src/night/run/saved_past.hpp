#pragma once

#include <functional>
#include <map>

#include "night/run/past_nights.hpp"

namespace tidemark {

struct SavedPast {
  std::size_t series = 0;
  std::size_t points = 0;
  std::size_t undefined = 0;               ///< Values that do not exist, such as the mean of an empty day.
  std::size_t spared = 0;                  ///< Stored values that it kept, in place of those of no rows.
  std::map<Timestamp, std::string> red{};  ///< The nights that a watch failed, each with the worst that it found.
  Names notices{};
};

/// Stores the nights' points and profiles, but no verdict.
[[nodiscard]] SavedPast save_past(const Selection& selection, const PastNights& past, Ledger& ledger,
                                  const std::function<void(double)>& progress);

/// Whether its source can show earlier periods.
[[nodiscard]] bool has_past(const Suite& suite);

}  // namespace tidemark
