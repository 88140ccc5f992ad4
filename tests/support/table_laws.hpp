#pragma once

#include "support/parsers.hpp"

namespace tidemark {

/// Those of the readers of workbooks, lake tables and contracts.
[[nodiscard]] std::vector<ParserLaw> table_laws();

}  // namespace tidemark
