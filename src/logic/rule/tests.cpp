#include "logic/rule/tests.hpp"

#include <optional>
#include <span>
#include <variant>

namespace tidemark {
namespace {

template <class Kind>
void add_parser(std::vector<TestParser>& parsers) {
  if constexpr (requires { &Kind::parse; }) {
    parsers.push_back({Kind::k_kind, [](const Setting& setting, const TestSite& site) -> Test {
                         return Kind::parse(setting, site);
                       }});
  }
}

template <class... Kinds>
std::vector<TestParser> parsers_of(const std::variant<Kinds...>* /*table*/) {
  std::vector<TestParser> parsers;
  (add_parser<Kinds>(parsers), ...);
  return parsers;
}

}  // namespace

std::span<const TestParser> test_parsers() {
  static const std::vector<TestParser> k_parsers = parsers_of(static_cast<const Test*>(nullptr));
  return k_parsers;
}

const TestKind& kind_of(const Test& test) {
  return std::visit([](const auto& kind) -> const TestKind& { return kind.k_kind; }, test);
}

std::string title_of(const Test& test) {
  return std::visit([](const auto& kind) { return kind.title(); }, test);
}

Finding hold(const Test& test, const Evidence& evidence) {
  return std::visit([&](const auto& kind) { return kind.hold(evidence); }, test);
}

std::size_t points_needed(const Test& test, std::optional<std::size_t> min_points) {
  return std::visit(
      [&](const auto& kind) -> std::size_t {
        if constexpr (requires { kind.points_needed(min_points); }) return kind.points_needed(min_points);
        return min_points.value_or(0);
      },
      test);
}

std::string never_fires(const Test& test) {
  return std::visit(
      [](const auto& kind) -> std::string {
        if constexpr (requires { kind.never_fires(); }) return kind.never_fires();
        return {};
      },
      test);
}

}  // namespace tidemark
