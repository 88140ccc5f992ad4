#include "history/ledger/roster.hpp"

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
  }
  return nodes;
}

std::vector<Roster::Entry> read_entries(const Node& nodes) {
  std::vector<Roster::Entry> entries;
  for (const Node& check : nodes.list()) {
    entries.push_back({check["key"].text(), check["base_key"].text(), check["name"].text(), check["metric"].text(),
                       Setting{check["by"], "", "by"}.texts(), check["file"].text(),
                       check["owner"].is_text() ? check["owner"].text() : ""});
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
  const Metric own = Metric::named("watch(" + name + ")");
  const bool is_first = std::ranges::count(watches, "watch", &Tags::value_type::second) == 0;
  return watches[key] = is_first && !ledger.rows().series_id(own, tags) ? "watch" : own.text();
}

Record Roster::encode() const {
  Node body = Node::Map{{"checks", entry_nodes(checks)}, {"gone", entry_nodes(gone)}};
  if (begun) body.entry("begun") = to_millis(*begun);
  if (!watches.empty()) body.entry("watches") = tags_to_node(watches);
  if (zone != Roster{}.zone) body.entry("zone") = zone;
  if (!source.empty()) body.entry("source") = source;
  return {k_kind, suite, {}, stored_json(body)};
}

Roster Roster::decode(const Record& record) {
  const Node body = parse_json(record.body);
  Roster roster{record.name, read_entries(body["checks"]), read_entries(body["gone"])};
  if (body["begun"].is_number()) roster.begun = from_millis(body["begun"].number());
  roster.watches = tags_from_node(body["watches"]);
  if (body["zone"].is_text()) roster.zone = body["zone"].text();
  if (body["source"].is_text()) roster.source = body["source"].text();
  return roster;
}

}  // namespace tidemark
