#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "base/text.hpp"

namespace tidemark {

/// A cell on its way from one database to another. It does not own its text.
using Value = std::variant<std::monostate, std::int64_t, double, std::string_view>;
using ValueRow = std::span<const Value>;

[[nodiscard]] inline bool is_null(const Value& value) { return value.index() == 0; }

/// Empty for null.
[[nodiscard]] inline std::string text_of(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  if (const auto* real = std::get_if<double>(&value)) return exact_number(*real);
  return is_null(value) ? std::string{} : std::string{std::get<std::string_view>(value)};
}

/// Nothing for null, and for text that is not a number.
[[nodiscard]] inline std::optional<double> number_of(const Value& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return is_null(value) ? std::nullopt : parse_number(std::get<std::string_view>(value));
}

}  // namespace tidemark
