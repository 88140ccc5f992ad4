#pragma once

#include <string>
#include <string_view>

namespace tidemark {

/// What a cell's format says about the meaning of its number. How it rounds or decorates the number is left aside.
struct NumberFormat {
  enum class Meaning { number, code, date, time_of_day, duration };
  Meaning meaning = Meaning::number;
  std::size_t digits = 0;  ///< Of a code, which is padded with zeros.

  /// By a format's code, such as "dd/mm/yyyy" or "00000".
  [[nodiscard]] static NumberFormat written(std::string_view code);
  [[nodiscard]] static NumberFormat built_in(unsigned id);
};

enum class Epoch { of_1900, of_1904 };

/// The cell as plain text, with dates in ISO 8601. `stored` is the number as the sheet has it.
[[nodiscard]] std::string spell_number(std::string_view stored, NumberFormat format, Epoch epoch);

}  // namespace tidemark
