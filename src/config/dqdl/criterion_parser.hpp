#pragma once

#include "config/dqdl/syntax.hpp"
#include "config/dqdl/token_reader.hpp"

namespace tidemark::dqdl {

/// Nothing if no condition is next. Throws UsageError.
[[nodiscard]] std::optional<Criterion> parse_criterion(TokenReader& reader);

}  // namespace tidemark::dqdl
