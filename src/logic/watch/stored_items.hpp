#pragma once

#include "base/node.hpp"
#include "base/text.hpp"
#include "logic/watch/text_id.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

[[nodiscard]] inline Error damaged_profile(const std::string& how) {
  return {{}, "the repository is damaged: a profile " + how, "restore it from a backup"};
}

/// Takes the items of a stored list one after another.
class StoredItems {
 public:
  explicit StoredItems(const Node& list) : items_{list.list()} {}

  const Node& next() {
    if (at_ == items_.size()) throw damaged_profile("is cut short");
    return items_[at_++];
  }
  double number() { return next().number(); }
  TextId id() { return static_cast<TextId>(number()); }
  [[nodiscard]] bool done() const { return at_ == items_.size(); }

 private:
  const Node::List& items_;
  std::size_t at_ = 0;
};

[[nodiscard]] inline Node names_node(const Names& names) { return Node::List{names.begin(), names.end()}; }

[[nodiscard]] inline Names read_names(const Node& node) {
  Names names;
  for (const Node& name : node.list()) names.push_back(name.text());
  return names;
}

}  // namespace tidemark
