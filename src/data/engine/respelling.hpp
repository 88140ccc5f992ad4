#pragma once

#include <string>
#include <string_view>

#include "data/database/dialect.hpp"

namespace tidemark {

// Statements are put together in standard SQL, and get an engine's own quotes, escapes and types on their way to it.

/// Marks SQL that is in the engine's own spelling already, as the user's is.
[[nodiscard]] std::string as_written(const std::string& sql, const Dialect& dialect);

/// What the engine is sent.
[[nodiscard]] std::string respelt(const std::string& sql, const Dialect& dialect);

}  // namespace tidemark
