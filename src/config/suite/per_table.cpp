#include "config/suite/per_table.hpp"

namespace tidemark {
namespace {

ParentKey parse_parent(const Setting& written) {
  const Names parts = written.texts();
  if (parts.size() == 2) return {parts[0], parts[1]};
  const std::size_t dot = parts.size() == 1 ? parts[0].rfind('.') : 0;
  if (dot == 0 || dot == std::string::npos || dot + 1 == parts[0].size())
    written.fail("a reference must name a table and its key", "write customers.id, or [customers, id]");
  return {parts[0].substr(0, dot), parts[0].substr(dot + 1)};
}

}  // namespace

TableFacts parse_table_facts(const Setting& entry) {
  if (entry.node().is_null()) return {};
  entry.allow_only({"time_column", "updated_column", "key", "owner", "references", "built_from"});
  const auto text_of = [&](const char* key) { return entry[key].given() ? entry[key].text() : ""; };
  TableFacts facts{.time_column = text_of("time_column"),
                   .updated_column = text_of("updated_column"),
                   .key = entry["key"].texts(),
                   .owner = text_of("owner"),
                   .built_from = entry["built_from"].texts()};
  const Setting references = entry["references"];
  if (references.given() && !references.node().is_map())
    references.fail("'references' must be a mapping", "write {customer_id: customers.id}");
  for (const auto& [column, parent] : references.node().map())
    facts.references[column] = parse_parent(references[column]);
  return facts;
}

Node table_facts_node(const TableFacts& facts) {
  Node node = Node::Map{};
  if (!facts.time_column.empty()) node.entry("time_column") = facts.time_column;
  if (!facts.updated_column.empty()) node.entry("updated_column") = facts.updated_column;
  if (!facts.key.empty()) node.entry("key") = Node::List{facts.key.begin(), facts.key.end()};
  if (!facts.owner.empty()) node.entry("owner") = facts.owner;
  for (const auto& [own, parent] : facts.references) {
    node.entry("references").entry(own) = contains(parent.column, ".") ? Node{Node::List{parent.table, parent.column}}
                                                                       : Node{parent.table + "." + parent.column};
  }
  if (!facts.built_from.empty())
    node.entry("built_from") = Node::List{facts.built_from.begin(), facts.built_from.end()};
  return node;
}

}  // namespace tidemark
