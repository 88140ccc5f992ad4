#include "logic/model/reason.hpp"

#include <algorithm>
#include <array>

#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr std::array<std::string_view, 14> k_reason_names{
    "within",         "above",    "below",         "unexpected",       "no_value",
    "overdue",        "unpaired", "learning",      "learning_expired", "rule_holds",
    "schema_changed", "drifted",  "not_evaluated", "unreadable"};

}  // namespace

std::string_view reason_name(Reason reason) { return k_reason_names.at(static_cast<std::size_t>(reason)); }

Reason parse_reason(std::string_view name) {
  const auto* found = std::ranges::find(k_reason_names, name);
  if (found == k_reason_names.end()) throw Error{{}, "unknown reason '" + std::string{name} + "'"};
  return static_cast<Reason>(found - k_reason_names.begin());
}

}  // namespace tidemark
