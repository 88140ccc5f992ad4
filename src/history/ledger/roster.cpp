#include "history/ledger/roster.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "base/json.hpp"

namespace tidemark {
namespace {

Node::List entry_nodes(const std::vector<Roster::Entry>& entries) {
  Node::List nodes;
  for (const Roster::Entry& check : entries) {
    nodes.emplace_back(Node::Map{{"key", check.key},
                                 {"base_key", check.base_key},
                                 {"name", check.name},
                                 {"metric", check.metric},
                                 {"by", Node::List{check.by.begin(), check.by.end()}},
                                 {"file", check.file},
                                 {"owner", check.owner}});
    if (!check.scope.empty()) nodes.back().entry("scope") = check.scope;
  }
  return nodes;
}

std::vector<Roster::Entry> read_entries(const Node& nodes) {
  std::vector<Roster::Entry> entries;
  for (const Node& check : nodes.list()) {
    entries.push_back({check["key"].text(), check["base_key"].text(), check["name"].text(), check["metric"].text(),
                       Setting{check["by"], "", "by"}.texts(), check["file"].text(),
                       check["owner"].is_text() ? check["owner"].text() : "",
                       check["scope"].is_text() ? check["scope"].text() : ""});
  }
  return entries;
}

}  // namespace

const Roster::Entry* Roster::find(const std::string& key) const {
  const auto found = std::ranges::lower_bound(checks, key, {}, &Entry::key);
  return found != checks.end() && found->key == key ? &*found : nullptr;
}

const std::string& Roster::place_watch(const std::string& key, const std::string& name, const Ledger& ledger,
                                       const Tags& tags) {
  if (const auto known = watches.find(key); known != watches.end()) return known->second;
  const auto is_taken = [&](const std::string& metric) {
    return std::ranges::count(watches, metric, &Tags::value_type::second) > 0;
  };
  std::string own = Metric::named("watch(" + name + ")").text();
  if (!is_taken("watch") && !ledger.rows().series_id(Metric::named(own), tags)) return watches[key] = "watch";
  for (int number = 2; is_taken(own); ++number) own = Metric::named(fmt::format("watch({}_{})", name, number)).text();
  return watches[key] = own;
}

Record Roster::encode() const {
  Node body = Node::Map{{"checks", entry_nodes(checks)}, {"gone", entry_nodes(gone)}};
  if (begun) body.entry("begun") = to_millis(*begun);
  if (!watches.empty()) body.entry("watches") = tags_to_node(watches);
  if (zone != Roster{}.zone) body.entry("zone") = zone;
  if (!source.empty()) body.entry("source") = source;
  if (!former_tables.empty()) body.entry("former_tables") = Node::List{former_tables.begin(), former_tables.end()};
  return {k_kind, suite, {}, stored_json(body)};
}

Roster Roster::decode(const Record& record) {
  const Node body = parse_json(record.body);
  Roster roster{record.name, read_entries(body["checks"]), read_entries(body["gone"])};
  if (body["begun"].is_number()) roster.begun = from_millis(body["begun"].number());
  roster.watches = tags_from_node(body["watches"]);
  if (body["zone"].is_text()) roster.zone = body["zone"].text();
  if (body["source"].is_text()) roster.source = body["source"].text();
  for (const Node& table : body["former_tables"].list()) roster.former_tables.push_back(table.text());
  return roster;
}

}  // namespace tidemark
