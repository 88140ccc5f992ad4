#pragma once

#include "front/app/context.hpp"
#include "measure/profiler/portrait.hpp"

namespace tidemark {

struct ProfileCommandOptions {
  std::string data{};
  std::string timezone{};
  DataOptions reading{};
};

struct Profiled {
  std::string name{};
  Zone zone{};
  Portrait portrait{};
  Names notices{};
};

[[nodiscard]] Profiled profile(const ProfileCommandOptions& options, Timestamp now);

}  // namespace tidemark
