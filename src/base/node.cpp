#include "base/node.hpp"

#include <algorithm>
#include <cmath>

#include "tidemark/error.hpp"

namespace tidemark {
namespace {

template <class Wanted, class Variant>
auto& expect(Variant& value, const char* name) {
  auto* found = std::get_if<Wanted>(&value);
  if (found == nullptr) throw Error{{}, std::string{"expected "} + name};
  return *found;
}

}  // namespace

Node::Node() = default;
Node::Node(bool flag) : value_{flag} {}
Node::Node(double number) : value_{number} {}
Node::Node(std::string text) : value_{std::move(text)} {}
Node::Node(const char* text) : value_{std::string{text}} {}
Node::Node(List items) : value_{std::move(items)} {}
Node::Node(Map entries) : value_{std::move(entries)} {}
Node::Node(const Node& other) = default;
Node::Node(Node&& other) noexcept = default;
Node& Node::operator=(const Node& other) = default;
Node& Node::operator=(Node&& other) noexcept = default;
Node::~Node() = default;

bool Node::flag() const { return expect<bool>(value_, "true or false"); }
double Node::number() const { return expect<double>(value_, "a number"); }
const std::string& Node::text() const { return expect<std::string>(value_, "text"); }

const Node::List& Node::list() const {
  static const List k_none;
  return is_null() ? k_none : expect<List>(value_, "a list");
}

const Node::Map& Node::map() const {
  static const Map k_none;
  return is_null() ? k_none : expect<Map>(value_, "a mapping");
}

const Node* Node::find(std::string_view key) const {
  if (!is_map()) return nullptr;
  for (const auto& [name, value] : map()) {
    if (name == key) return &value;
  }
  return nullptr;
}

const Node& Node::operator[](std::string_view key) const {
  static const Node k_null;
  const Node* found = find(key);
  return found != nullptr ? *found : k_null;
}

Node& Node::entry(std::string_view key) {
  if (is_null()) value_ = Map{};
  Map& entries = expect<Map>(value_, "a mapping");
  for (auto& [name, value] : entries) {
    if (name == key) return value;
  }
  return entries.emplace_back(key, Node{}).second;
}

void Node::erase(std::string_view key) {
  if (is_map()) std::erase_if(std::get<Map>(value_), [&](const auto& entry) { return entry.first == key; });
}

Node::List& Node::items() {
  if (is_null()) value_ = List{};
  return expect<List>(value_, "a list");
}

bool Node::operator==(const Node& other) const {
  if (is_number() && other.is_number() && std::isnan(number())) return std::isnan(other.number());
  if (!is_map() || !other.is_map()) return value_ == other.value_;
  return map().size() == other.map().size() && std::ranges::all_of(map(), [&](const auto& entry) {
           const Node* twin = other.find(entry.first);
           return twin != nullptr && *twin == entry.second;
         });
}

}  // namespace tidemark
