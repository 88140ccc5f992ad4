#include "repository/roster.hpp"

#include "core/json.hpp"

namespace tidemark {

Record Roster::encode() const {
  Node::List entries;
  for (const Entry& check : checks) {
    entries.emplace_back(Node::Map{{"key", check.key},
                                   {"name", check.name},
                                   {"metric", check.metric},
                                   {"by", Node::List{check.by.begin(), check.by.end()}},
                                   {"file", check.file}});
  }
  Node body = Node::Map{{"checks", entries}, {"swept", swept}};
  for (const Names& by : earlier_segments) body.entry("earlier_segments").push(Node::List{by.begin(), by.end()});
  return {k_kind, suite, {}, stored_json(body)};
}

Roster Roster::decode(const Record& record) {
  const Node body = parse_json(record.body);
  Roster roster{.suite = record.name, .swept = body["swept"].flag()};
  for (const Node& check : body["checks"].list()) {
    roster.checks.push_back({check["key"].text(), check["name"].text(), check["metric"].text(),
                             Setting{check["by"], "", "by"}.texts(), check["file"].text()});
  }
  for (const Node& by : body["earlier_segments"].list())
    roster.earlier_segments.push_back(Setting{by, "", "by"}.texts());
  return roster;
}

}  // namespace tidemark
