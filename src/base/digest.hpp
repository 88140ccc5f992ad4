#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tidemark {

/// FNV-1a. Digests are stored, so unlike std::hash it is the same in every build. It is no secret's protection.
[[nodiscard]] constexpr std::uint64_t digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

[[nodiscard]] inline std::string digest_text(std::string_view text) { return std::to_string(digest(text)); }

}  // namespace tidemark
