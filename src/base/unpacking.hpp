#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/text.hpp"
#include "tidemark/error.hpp"

namespace tidemark {

/// Refuses a small file that unpacks to fill the disk. Real tables shrink to a tenth or a hundredth.
class UnpackingLimit {
 public:
  UnpackingLimit(std::string name, std::uint64_t packed_bytes)
      : name_{std::move(name)}, most_{std::max(k_always_allowed, k_most_growth * packed_bytes)} {}

  /// Throws Error.
  void check(std::uint64_t unpacked_bytes) const {
    if (unpacked_bytes <= most_) return;
    throw Error{
        {name_},
        "the file unpacks to more than the limit of " + short_number(static_cast<double>(most_ >> 20U), 9) + " MB",
        "the limit is 256 MB or 500 times the file's size; unpack it yourself if it is sound"};
  }

 private:
  static constexpr std::uint64_t k_always_allowed = 256 << 20;
  static constexpr std::uint64_t k_most_growth = 500;

  std::string name_;
  std::uint64_t most_;
};

}  // namespace tidemark
