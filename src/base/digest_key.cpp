#include "base/digest_key.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/hex.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_digest_digits = 12;
/// Of a Feistel network, which is the usual way to make a permutation of a keyed hash.
constexpr int k_sealing_rounds = 4;

}  // namespace

DigestKey DigestKey::random() {
  DigestKey key;
  static_assert(sizeof key.bytes_ == crypto_shorthash_KEYBYTES);
  crypto_shorthash_keygen(key.bytes_.data());
  return key;
}

DigestKey DigestKey::parse(std::string_view text) {
  DigestKey key;
  if (text.size() != 2 * key.bytes_.size() ||
      sodium_hex2bin(key.bytes_.data(), key.bytes_.size(), text.data(), text.size(), nullptr, nullptr, nullptr) != 0)
    throw Error{{}, "the repository is damaged: a suite's key is not sound", "restore it from a backup"};
  return key;
}

std::string DigestKey::text() const { return to_hex(bytes_); }

std::uint64_t DigestKey::hash(std::string_view bytes) const {
  std::array<unsigned char, crypto_shorthash_BYTES> hashed{};
  crypto_shorthash(hashed.data(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), bytes_.data());
  std::uint64_t number = 0;
  for (const unsigned char byte : hashed) number = number << 8U | byte;
  return number;
}

bool DigestKey::is_digest(std::string_view text) {
  return text.size() == k_digest_digits + 1 && text[0] == '#' &&
         text.find_first_not_of("0123456789abcdef", 1) == std::string_view::npos;
}

std::string DigestKey::digest(std::string_view cell) const {
  return is_digest(cell) ? std::string{cell} : fmt::format("#{:016x}", hash(cell)).substr(0, k_digest_digits + 1);
}

std::uint16_t DigestKey::round_value(int round, std::uint16_t half) const {
  const std::array input{static_cast<char>(round), static_cast<char>(half >> 8U), static_cast<char>(half)};
  return static_cast<std::uint16_t>(hash({input.data(), input.size()}));
}

std::uint32_t DigestKey::seal(std::uint32_t plain) const {
  auto left = static_cast<std::uint16_t>(plain >> 16U);
  auto right = static_cast<std::uint16_t>(plain);
  for (int round = 0; round < k_sealing_rounds; ++round) left = std::exchange(right, left ^ round_value(round, right));
  return static_cast<std::uint32_t>(left) << 16U | right;
}

std::uint32_t DigestKey::unseal(std::uint32_t sealed) const {
  auto left = static_cast<std::uint16_t>(sealed >> 16U);
  auto right = static_cast<std::uint16_t>(sealed);
  for (int round = k_sealing_rounds; round-- > 0;) right = std::exchange(left, right ^ round_value(round, left));
  return static_cast<std::uint32_t>(left) << 16U | right;
}

}  // namespace tidemark
