#pragma once

#include <span>

#include "night/rollup/typed_sql.hpp"

namespace tidemark {

/// An operator, a case, or a function of one row's values other than `split`. With `arithmetic`, text is read as a
/// number, as inside expr(). Each argument's SQL is written once, or nesting would double it at each level.
[[nodiscard]] TypedSql apply_operator(const std::string& word, std::span<const TypedSql> arguments, bool arithmetic,
                                      const Converter& as);
/// Without OVER. `wanted` is the class of the field that the result is for. The argument is a column.
[[nodiscard]] TypedSql apply_aggregate(const std::string& word, const TypedSql& argument, FieldClass wanted,
                                       const Converter& as);

}  // namespace tidemark
