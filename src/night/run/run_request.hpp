#pragma once

#include <string>

#include "config/suite/suite.hpp"
#include "data/engine/engine.hpp"

namespace tidemark {

/// What a command asks of the suites that it loads.
struct RunRequest {
  SuiteOverrides overrides{};
  EngineOptions engine{};
  std::string repository{};  ///< In place of each suite's own.
  std::string at{};          ///< Each suite reads it in its own zone.
  Names only{};              ///< The names of checks. Empty for all.
  bool shows_cells = true;
};

}  // namespace tidemark
