#pragma once

#include "front/app/context.hpp"

namespace tidemark {

struct RecordOptions {
  std::string file{};  ///< Or else `value`.
  std::string value{};
  std::string metric{};
  std::string at{};
  Tags labels{};
  RepositoryOptions where{};
  DataOptions reading{};
};

struct Recorded {
  std::string repository{};
  std::size_t series = 0;
  std::size_t points = 0;
  Names notices{};
};

[[nodiscard]] Recorded record_values(const RecordOptions& options, Timestamp now);

}  // namespace tidemark
