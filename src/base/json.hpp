#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/node.hpp"

namespace tidemark {

/// What becomes of a whole number that a double cannot hold.
enum class WideIntegers { rounded, as_text };

/// Also takes the bare NaN, Infinity and -Infinity that Deequ writes. Throws Error, placed in `file`.
[[nodiscard]] Node parse_json(std::string_view text, const std::string& file = {},
                              WideIntegers wide = WideIntegers::rounded);
/// Throws Error for a text that `parse_json` would refuse for its size.
void check_json_size(std::string_view text, const std::string& file);

/// For storage: on one line unless `indent`, and with non-finite numbers bare, so that nothing is lost.
[[nodiscard]] std::string stored_json(const Node& node, bool indent = false);
/// For other programs: strict JSON, in which a non-finite number is null.
[[nodiscard]] std::string strict_json(const Node& node, bool indent = false);

/// Puts what `respell` gives in place of each number and word that stands outside the strings of a JSON text.
[[nodiscard]] std::string with_bare_words(std::string_view json,
                                          const std::function<std::string(std::string_view)>& respell);

/// Whether JSON can hold the text as it is.
[[nodiscard]] bool is_utf8(std::string_view text);

}  // namespace tidemark
