#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace tidemark {

/// How the cells of a text file's column are written, and so which type can stand for each of them.
class Spellings {
 public:
  void add(std::string_view cell);
  void add(const Spellings& more);

  /// DuckDB's. Nothing if a number in the place of some cell would lose what tells it from others. So it is with the
  /// code 12E3, and with the version 1.10 beside 1.9, but not with prices that all have two decimals.
  [[nodiscard]] std::optional<std::string> number_type() const;
  [[nodiscard]] bool are_booleans() const { return are_booleans_; }

 private:
  bool are_booleans_ = true;
  bool are_numbers_ = true;
  bool has_exponent_ = false;
  bool has_last_zero_ = false;  // After other decimals.
  std::size_t most_whole_digits_ = 1;
  std::size_t fewest_decimals_ = std::numeric_limits<std::size_t>::max();
  std::size_t most_decimals_ = 0;
  std::size_t longest_ = 0;
};

}  // namespace tidemark
