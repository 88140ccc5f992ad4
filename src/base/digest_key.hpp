#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace tidemark {

/// A suite's random key. Without it, nobody can test a guess against a digest, or match those of two suites.
class DigestKey {
 public:
  [[nodiscard]] static DigestKey random();
  /// Reads what `text` gives. Throws Error.
  [[nodiscard]] static DigestKey parse(std::string_view text);
  [[nodiscard]] std::string text() const;

  /// Such as #3fa29c0d41be. What is a digest already stays as it is.
  [[nodiscard]] std::string digest(std::string_view cell) const;
  [[nodiscard]] static bool is_digest(std::string_view text);

  /// Makes a keyed digest of a plain one. It can be undone, so that judging needs to know of no key.
  [[nodiscard]] std::uint32_t seal(std::uint32_t plain) const;
  [[nodiscard]] std::uint32_t unseal(std::uint32_t sealed) const;

 private:
  [[nodiscard]] std::uint64_t hash(std::string_view bytes) const;
  [[nodiscard]] std::uint16_t round_value(int round, std::uint16_t half) const;

  std::array<unsigned char, 16> bytes_{};
};

}  // namespace tidemark
