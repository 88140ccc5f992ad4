#pragma once

#include <array>
#include <string>
#include <string_view>

#include "tidemark/error.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

constexpr std::array<std::string_view, 5> k_status_names{"pass", "learning", "warn", "fail", "error"};

[[nodiscard]] inline std::string status_name(Status status) {
  return std::string{k_status_names.at(static_cast<std::size_t>(status))};
}

[[nodiscard]] inline Status parse_status(std::string_view name) {
  for (std::size_t i = 0; i < k_status_names.size(); ++i) {
    if (k_status_names[i] == name) return static_cast<Status>(i);
  }
  throw Error{{}, "unknown status '" + std::string{name} + "'"};
}

/// Whether a test found the value wrong, at either level.
[[nodiscard]] constexpr bool is_failure(Status status) { return status == Status::warn || status == Status::fail; }

}  // namespace tidemark
