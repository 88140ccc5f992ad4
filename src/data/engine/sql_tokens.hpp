#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace tidemark {

// The user's SQL may be for any engine, so no one engine's parser can read it. These go by what the engines share.

/// Words, quoted names, texts and comments; and each other character alone. Together they are `sql`.
[[nodiscard]] Names sql_tokens(std::string_view sql);
[[nodiscard]] bool is_blank_token(const std::string& token);
/// Empty if the token is no name.
[[nodiscard]] std::string name_in(const std::string& token);

/// The names in a piece of SQL. Keywords and functions are among them, which at worst confirms a column needlessly.
[[nodiscard]] Names sql_identifiers(std::string_view sql);
/// Whether the two tokens, given in lower case, follow each other with only blanks and comments between.
[[nodiscard]] bool has_tokens(std::string_view sql, std::string_view first, std::string_view second);

}  // namespace tidemark
