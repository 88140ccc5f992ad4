#pragma once

#include <array>

#include "measure/pattern/search.hpp"

namespace tidemark {

constexpr std::size_t k_max_listed_events = 2'000'000;

struct ListingOptions {
  TimeRange range{};  ///< What was decided within it. Earlier events are context.
  bool timeouts = false;
  std::optional<std::size_t> most{};  ///< Of each ending, the first so many. All are counted.
};

/// A pattern's results with their events' rows.
struct Listing {
  struct Item {
    Tags key;
    Timestamp decided;
    std::vector<Taken> events;
  };
  struct Part {
    std::size_t count = 0;
    std::vector<Item> items{};  ///< By their first events.
  };

  std::size_t events = 0;
  std::array<Part, 3> parts{};  ///< By Ending.
  std::unordered_map<std::int64_t, Node> rows{};

  [[nodiscard]] const Part& of(Ending ending) const { return parts.at(static_cast<std::size_t>(ending)); }
};

/// Throws Error.
[[nodiscard]] Listing list_matches(Dataset& data, const Pattern& pattern, const ListingOptions& options);

/// For people: "fail 3 times from 2026-03-09 10:00:01, then login at 2026-03-09 10:00:04".
[[nodiscard]] std::string describe_events(const Pattern& pattern, std::span<const Taken> events, const Zone& zone);

}  // namespace tidemark
