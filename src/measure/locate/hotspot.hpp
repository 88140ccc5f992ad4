#pragma once

#include <optional>

#include "logic/incident/incident.hpp"
#include "measure/locate/suspects.hpp"

namespace tidemark {

/// The file, or the value of another column, without whose rows the fault would all but vanish. Nothing unless that
/// is a clear part of the rows, and no accident. It costs a scan, and throws Error.
[[nodiscard]] std::optional<Hotspot> find_hotspot(Dataset& data, const std::optional<Slicing>& slicing,
                                                  const Suspects& suspects, bool may_quote_cells);

}  // namespace tidemark
