#include "front/report/match_report.hpp"

#include <fmt/core.h>

#include "front/report/terminal.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

struct Section {
  Ending ending;
  const char* key;
  const char* noun;
};
constexpr std::array k_sections{Section{Ending::match, "matches", "match"},
                                Section{Ending::timeout, "timeouts", "timeout"},
                                Section{Ending::pending, "pending", "pending"}};

Node item_node(const Pattern& pattern, const Listing& listing, const Listing::Item& item) {
  Node steps;
  for (const Taken& event : item.events) steps.entry(pattern.steps[event.step].name).push(listing.rows.at(event.row));
  Node node = Node::Map{{"key", tags_to_node(item.key)}, {"time", iso_time(item.decided)}};
  node.entry("steps") = std::move(steps);
  return node;
}

/// One row for each event, so that a spreadsheet can show a match.
Output flat_events(const Node& document) {
  Output flat{.rows = "events", .columns = {"ending", "number", "step"}};
  Node::List& events = flat.document.entry("events").items();
  for (const Section& section : k_sections) {
    std::size_t number = 0;
    for (const Node& item : document[section.key].list()) {
      ++number;
      for (const auto& [step, rows] : item["steps"].map()) {
        for (const Node& row : rows.list())
          events.emplace_back(Node::Map{{"ending", section.noun}, {"number", number}, {"step", step}, {"tags", row}});
      }
    }
  }
  return flat;
}

}  // namespace

Output match_output(const Pattern& pattern, const Listing& listing, bool timeouts, const Zone& zone) {
  Output output{.document = Node::Map{{"events", listing.events}}};
  std::vector<Names> rows;
  Names counts;
  std::size_t total = 0;
  for (const Section& section : k_sections) {
    const Listing::Part& part = listing.of(section.ending);
    Node::List& items = output.document.entry(section.key).items();
    for (std::size_t i = 0; i < part.items.size(); ++i) {
      const Listing::Item& item = part.items[i];
      if (!listing.rows.empty()) items.push_back(item_node(pattern, listing, item));
      if (i < k_matches_shown)
        rows.push_back({section.noun, format_tags(item.key), describe_events(pattern, item.events, zone)});
    }
    total += part.count;
    if (part.count > 0 || section.ending == Ending::match || (section.ending == Ending::timeout && timeouts))
      counts.push_back(fmt::format("{} {}", short_number(static_cast<double>(part.count), 15),
                                   part.count == 1 ? section.noun : section.key));
  }
  std::string table = format_table({"result", "key", "events"}, rows);
  if (total > rows.size()) table += fmt::format("and {} more; --format json or csv lists all\n", total - rows.size());
  const std::string summary = fmt::format("{} in {}", join(counts, ", "), counted(listing.events, "event"));
  const Status status = total > listing.of(Ending::pending).count ? Status::fail : Status::pass;
  output.text = [=](bool colour) {
    return table + (table.empty() ? "" : "\n") + paint(summary, status, colour) + "\n";
  };
  output.flatten = flat_events;
  return output;
}

}  // namespace tidemark
