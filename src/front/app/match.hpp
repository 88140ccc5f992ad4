#pragma once

#include <optional>

#include "front/app/context.hpp"
#include "measure/pattern/listing.hpp"

namespace tidemark {

struct MatchOptions {
  std::string pattern{};
  std::string events{};  ///< Empty for stored points.
  std::string time_column{};
  Names key{};
  bool timeouts = false;
  Names metrics{};
  RangeOptions range{};
  RepositoryOptions where{};
  DataOptions reading{};
  std::optional<std::size_t> most{};  ///< Of the results that are kept. All are counted.
};

struct Matches {
  Pattern pattern{};
  Listing listing{};
  Zone zone{};
  Names notices{};
};

[[nodiscard]] Matches match(const MatchOptions& options, Timestamp now);

}  // namespace tidemark
