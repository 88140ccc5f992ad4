#pragma once

#include "front/report/page.hpp"

namespace tidemark {

/// The overview of a page's tables, the broken ones first. Null if it has only one.
[[nodiscard]] Node tables_view(const Overview& overview);

/// What each watch has learnt. Null if there is none.
[[nodiscard]] Node lessons_view(const Overview& overview);

}  // namespace tidemark
