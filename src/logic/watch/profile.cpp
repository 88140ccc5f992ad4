#include "logic/watch/profile.hpp"

#include "base/digest.hpp"

namespace tidemark {

TextId text_id(std::string_view text) {
  // Mixed once more, since the order of ids picks a sample of values, and FNV's last byte moves few bits.
  const std::uint64_t hash = digest(text);
  return static_cast<TextId>(((hash ^ (hash >> 32U)) * 0x9E3779B97F4A7C15) >> 32U);
}

}  // namespace tidemark
