#include "config/draft/dbt_graph.hpp"

#include <set>

namespace tidemark {
namespace {

std::string name_of_owner(const Node& owner) {
  for (const Node* name : {&owner, &owner["name"], &owner["email"]}) {
    if (name->is_text()) return name->text();
  }
  return {};
}

std::string owner_in(const Node& node, const Node& manifest) {
  for (const Node* meta : {&node["config"]["meta"], &node["meta"], &node["source_meta"]}) {
    if (std::string owner = name_of_owner((*meta)["owner"]); !owner.empty()) return owner;
  }
  for (const auto& [id, group] : manifest["groups"].map()) {
    if (group["name"] == node["group"]) return name_of_owner(group["owner"]);
  }
  return {};
}

}  // namespace

std::vector<DbtNode> read_dbt_graph(const Node& manifest, const std::map<std::string, DbtRelation>& built) {
  std::map<std::string, const Node*> by_id;
  for (const char* kind : {"sources", "nodes", "exposures"}) {
    for (const auto& [id, node] : manifest[kind].map()) by_id[id] = &node;
  }
  std::vector<DbtNode> nodes;
  for (const auto& [id, node] : by_id) {
    const bool is_exposure = id.starts_with("exposure.");
    if (!is_exposure && !built.contains(id)) continue;
    DbtNode& found = nodes.emplace_back(DbtNode{is_exposure ? DbtRelation{"", (*node)["name"].text()} : built.at(id),
                                                is_exposure, owner_in(*node, manifest)});
    std::set<std::string> seen;
    for (std::vector open{node}; !open.empty();) {
      const Node& inputs = (*open.back())["depends_on"]["nodes"];
      open.pop_back();
      for (const Node& input : inputs.list()) {
        if (!seen.insert(input.text()).second || !by_id.contains(input.text())) continue;
        built.contains(input.text()) ? found.inputs.push_back(built.at(input.text()))
                                     : open.push_back(by_id.at(input.text()));
      }
    }
  }
  return nodes;
}

}  // namespace tidemark
