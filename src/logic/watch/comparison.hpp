#pragma once

#include <span>

#include "logic/watch/profile.hpp"

namespace tidemark {

/// One thing that can be said of a column or of the rows, in words for people.
struct Compared {
  std::string what{};
  std::string usual{};  ///< Empty where no earlier night has it.
  std::string came{};   ///< Empty where the night lacks it.
};

/// What came on a night, beside what the sound nights before it had. `column` is in lower case, and empty for the rows.
/// `earlier` are oldest first.
[[nodiscard]] std::vector<Compared> compare_with_usual(const std::string& column, const WatchedNight& night,
                                                       std::span<const WatchedNight> earlier, bool shows_cells);

}  // namespace tidemark
