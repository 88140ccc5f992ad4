#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace tidemark {

/// For what stays in memory. Two texts share one only by chance, unless they were made to.
[[nodiscard]] inline std::uint64_t quick_hash(std::string_view bytes, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace tidemark
