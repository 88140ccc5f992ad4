#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tidemark/error.hpp"

namespace tidemark::dqdl {

struct Place {
  Location where{};
  int column = 1;

  [[nodiscard]] UsageError mistake(const std::string& problem, const std::string& hint = {}) const;
};

struct Token {
  enum class Kind { word, string, constant, symbol, end };
  Kind kind = Kind::end;
  std::string text{};     ///< Without a string's quotes, or a constant's $.
  std::string written{};  ///< With them, and after a space if anything parted it from the last token.
  Place place{};

  [[nodiscard]] bool is(std::string_view word) const {
    return (kind == Kind::word || kind == Kind::symbol) && text == word;
  }
};

/// The last is of the kind `end`. `start` is where the text begins. Throws UsageError.
[[nodiscard]] std::vector<Token> tokens_of(std::string_view text, const Location& start);

}  // namespace tidemark::dqdl
