#pragma once

#include <map>

#include "base/text.hpp"
#include "config/dqdl/tokens.hpp"

namespace tidemark::dqdl {

/// A place among the tokens, and the constants that are known there. Each method throws UsageError.
class TokenReader {
 public:
  explicit TokenReader(std::vector<Token> tokens) : tokens_{std::move(tokens)} {}

  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const {
    return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
  }
  const Token& next();
  /// Moves past the word or symbol, if that is next.
  bool take(std::string_view word);
  void expect(std::string_view word);
  [[nodiscard]] UsageError unexpected(const std::string& wanted) const;

  /// A string, or a constant that is one.
  std::string string();
  /// The values of the constant that is next.
  Names constant();
  void define(const std::string& name, Names values) { constants_[name] = std::move(values); }

  [[nodiscard]] std::size_t position() const { return at_; }
  void move_to(std::size_t position) { at_ = position; }
  /// The tokens since then, on one line.
  [[nodiscard]] std::string text_from(std::size_t position) const;

 private:
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::map<std::string, Names> constants_;
};

constexpr std::size_t k_most_nesting = 32;

}  // namespace tidemark::dqdl
