#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace tidemark {

/// A place in the user's input. Line 0 means the whole file, and an empty file means no place at all.
struct Location {
  std::string file{};
  int line = 0;
};

/// Ends an operation. The parts stay separate so that text and JSON output can each lay them out.
struct Error : std::runtime_error {
  Error(Location at, const std::string& problem, std::string next_step = {})
      : std::runtime_error{problem}, where{std::move(at)}, hint{std::move(next_step)} {}
  Location where;
  std::string hint;
  /// Stands in for `what` where no cell of the data may go, as in a repository or a webhook. Empty if it quotes none.
  std::string without_cells{};
};

/// The request itself is wrong, such as a misspelt key. Nothing was saved. Any other Error means that a sound request
/// could not be evaluated or stored.
struct UsageError : Error {
  using Error::Error;
};

}  // namespace tidemark
