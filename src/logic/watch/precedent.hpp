#pragma once

#include <vector>

namespace tidemark {

/// What the past says of a state that would be a fault in most tables, such as standing still or having no rows.
enum class Precedent {
  none,      ///< It never was so.
  usual,     ///< It has been, for about as long.
  outlasted  ///< It has been, but never for nearly so long.
};

/// `past` says for each night, oldest first, whether it was in the state that tonight is in.
[[nodiscard]] Precedent precedent_in(const std::vector<bool>& past);

}  // namespace tidemark
