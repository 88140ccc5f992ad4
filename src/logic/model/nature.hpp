#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace tidemark {

/// What becomes of a change if it lasts. The graver ones come later.
enum class Nature {
  news,   ///< It warns once, and is learnt.
  shift,  ///< It fails for some nights, and is then the new normal.
  defect  ///< It fails until it is repaired or accepted.
};

/// The names are part of the stored format.
constexpr std::array k_nature_names{"news", "shift", "defect"};

[[nodiscard]] constexpr const char* nature_name(Nature nature) {
  return k_nature_names.at(static_cast<std::size_t>(nature));
}

[[nodiscard]] inline std::optional<Nature> parse_nature(std::string_view name) {
  const auto* found = std::ranges::find(k_nature_names, name);
  return found == k_nature_names.end() ? std::nullopt
                                       : std::optional{static_cast<Nature>(found - k_nature_names.begin())};
}

}  // namespace tidemark
