#include "data/engine/row_order.hpp"

#include "base/json.hpp"

namespace tidemark {
namespace {

bool is_plain_scan(const Node& step) {
  const Node::List& sources = step["children"].list();
  return sources.empty() || (is_one_of(trim(step["name"].text()), {"PROJECTION", "FILTER", "STREAMING_WINDOW"}) &&
                             is_plain_scan(sources.front()));
}

}  // namespace

bool keeps_row_order(Engine& engine, const std::string& select) {
  return is_plain_scan(parse_json(engine.query("EXPLAIN (FORMAT json) " + select).at(0).at(1).text()).list().at(0));
}

}  // namespace tidemark
