#pragma once

#include "data/source/origin.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// A notice for each reading option that was given, and that rows of this origin have no use for.
[[nodiscard]] Names idle_options(const Source& source, const Origin& origin);

}  // namespace tidemark
