#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tidemark/error.hpp"

namespace tidemark {

constexpr std::size_t k_max_nesting = 100;

/// An expression of the template language.
struct Expression {
  enum class Form { number, text, flag, column, field, param, call };

  Form form = Form::text;
  /// A literal as written, a name, or the operator or function that is called. The <case>s of a field are a call of
  /// `case`, with conditions and values in turn, and then any <otherwise>.
  std::string word{};
  std::vector<Expression> arguments{};
  int line = 0;
};

/// `where` is the text's first line. Throws UsageError.
[[nodiscard]] Expression parse_expression(std::string_view text, const Location& where);

[[nodiscard]] bool is_aggregate(const Expression& expression);
[[nodiscard]] bool has_aggregate(const Expression& expression);

}  // namespace tidemark
