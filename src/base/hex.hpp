#pragma once

#include <fmt/format.h>

#include <span>
#include <string>

namespace tidemark {

/// In lower case.
[[nodiscard]] inline std::string to_hex(std::span<const unsigned char> bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

}  // namespace tidemark
