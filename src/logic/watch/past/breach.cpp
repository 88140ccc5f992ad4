#include "logic/watch/past/breach.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace tidemark {
namespace {

/// In the order of BreachForm.
constexpr std::array k_breach_signals{"undated_rows", "key_taken", "orphans", "childless", "parent_total"};

}  // namespace

const char* signal_of(BreachForm form) { return k_breach_signals.at(static_cast<std::size_t>(form)); }

std::optional<BreachForm> breach_form_of(std::string_view signal) {
  const auto* found = std::ranges::find(k_breach_signals, signal);
  return found != k_breach_signals.end() ? std::optional{static_cast<BreachForm>(found - k_breach_signals.begin())}
                                         : std::nullopt;
}

std::string Breach::words() const {
  const Names factors{columns.begin() + 1, columns.end()};
  switch (form) {
    case BreachForm::undated:
      return columns[0] + " is filled";
    case BreachForm::key_taken:
      return join(columns, ", ") + " is unique in the whole table";
    case BreachForm::orphans:
      return fmt::format("each {} is in {}.{}", columns[0], parent, parent_column);
    case BreachForm::childless:
      return fmt::format("each {}.{} has rows here", parent, parent_column);
    case BreachForm::parent_total:
      return fmt::format("{}.{} is the {} of its rows here", parent, parent_column,
                         factors.empty() ? "number" : "sum of " + join(factors, " * "));
  }
  return {};
}

}  // namespace tidemark
