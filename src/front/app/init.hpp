#pragma once

#include <optional>

#include "config/draft/draft.hpp"
#include "front/app/context.hpp"

namespace tidemark {

struct InitOptions {
  std::string data{};  ///< Or else `from_skywalking`.
  std::string from_skywalking{};
  std::string from_dbt{};
  std::optional<std::size_t> skywalking_version{};
  std::string output{};  ///< Empty to write no file.
  bool force = false;
  std::string time_column{};
  std::string timezone{};
  DataOptions reading{};
};

struct Initialised {
  std::string suite{};  ///< Its text.
  Names notices{};
  std::optional<Rehearsal> rehearsal{};
};

[[nodiscard]] Initialised init_suite(InitOptions options, Timestamp now);

}  // namespace tidemark
