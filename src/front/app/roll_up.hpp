#pragma once

#include <optional>

#include "front/app/context.hpp"
#include "night/rollup/rollup.hpp"

namespace tidemark {

struct RollUpOptions {
  Names templates{};
  std::string source{};
  std::string destination{};
  std::optional<Duration> every{};
  std::optional<Duration> delay{};
  bool redo = false;
  RangeOptions range{};
  RepositoryOptions where{};  ///< Without a repository, no metrics are recorded.
  DataOptions reading{};
};

[[nodiscard]] RollupResult roll_up(const RollUpOptions& options, Timestamp now);

}  // namespace tidemark
