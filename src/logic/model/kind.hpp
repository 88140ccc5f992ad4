#pragma once

#include <array>
#include <string_view>

namespace tidemark {

/// What a column's cells are.
enum class Kind { empty, number, boolean, time, text, other };

/// The names are part of the stored format.
constexpr std::array k_kind_names{"empty", "number", "boolean", "time", "text", "other"};

[[nodiscard]] constexpr const char* kind_name(Kind kind) { return k_kind_names.at(static_cast<std::size_t>(kind)); }

}  // namespace tidemark
