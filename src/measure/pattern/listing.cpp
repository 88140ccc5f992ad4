#include "measure/pattern/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tidemark {
namespace {

void keep_first(std::vector<Listing::Item>& items, std::size_t most) {
  std::ranges::stable_sort(items, {}, [](const Listing::Item& item) {
    return std::pair{item.events[0].time, item.events[0].row};
  });
  items.resize(std::min(items.size(), most));
}

}  // namespace

Listing list_matches(Dataset& data, const Pattern& pattern, const ListingOptions& options) {
  Search search{data, pattern, {.until = options.range.to, .unfinished = options.timeouts, .keep_rows = !options.most}};
  Listing listing;
  std::vector<std::int64_t> wanted;
  search.run([&](const Names& key, const Found& found) {
    if (found.decided < options.range.from) return;
    Listing::Part& part = listing.parts.at(static_cast<std::size_t>(found.ending));
    ++part.count;
    Listing::Item& item =
        part.items.emplace_back(Listing::Item{{}, found.decided, {found.events.begin(), found.events.end()}});
    for (std::size_t i = 0; i < key.size(); ++i) item.key[pattern.key[i]] = key[i];
    if (options.most) {
      if (part.items.size() > 4 * *options.most) keep_first(part.items, *options.most);
      return;
    }
    for (const Taken& event : found.events) wanted.push_back(event.row);
    if (wanted.size() > k_max_listed_events) {
      throw Error{pattern.steps[found.events.back().step].where,
                  "the results hold more than the limit of " + counted(k_max_listed_events, "event"),
                  "take a shorter range with --from and --to; --format text counts any number"};
    }
  });
  for (Listing::Part& part : listing.parts) keep_first(part.items, options.most.value_or(SIZE_MAX));
  listing.events = search.events();
  listing.rows = search.rows(std::move(wanted));
  return listing;
}

std::string describe_events(const Pattern& pattern, std::span<const Taken> events, const Zone& zone) {
  Names steps;
  for (auto first = events.begin(); first != events.end();) {
    const auto end = std::find_if(first, events.end(), [&](const Taken& event) { return event.step != first->step; });
    const std::string& name = pattern.steps[first->step].name;
    const std::string time = zone.brief(first->time);
    steps.push_back(end - first == 1 ? fmt::format("{} at {}", name, time)
                                     : fmt::format("{} {} times from {} to {}", name, end - first, time,
                                                   zone.brief((end - 1)->time)));
    first = end;
  }
  return join(steps, ", then ");
}

}  // namespace tidemark
