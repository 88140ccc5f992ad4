#include "rule/tests.hpp"

#include <array>
#include <optional>
#include <span>
#include <variant>

namespace tidemark {
namespace {

template <class... Kinds>
constexpr auto parsers_of(const std::variant<Kinds...>* /*table*/) {
  return std::array{TestParser{Kinds::k_kind, [](const Setting& setting, const TestSite& site) -> Test {
                                 return Kinds::parse(setting, site);
                               }}...};
}

constexpr std::array k_test_parsers = parsers_of(static_cast<const Test*>(nullptr));

}  // namespace

std::span<const TestParser> test_parsers() { return k_test_parsers; }

const TestKind& kind_of(const Test& test) { return k_test_parsers.at(test.index()).kind; }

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
