#pragma once

#include <optional>

#include "measure/analyzer/analyzer.hpp"

namespace tidemark {

/// A plan whose result is no value, but a structure from which `merge_parts` can make one.
[[nodiscard]] Plan plan_of_part(Plan plan);

/// What `plan` gives on the rows of all the parts, each of which is a result of its `plan_of_part`. Nothing if they
/// cannot tell.
[[nodiscard]] std::optional<Measurement> merge_parts(const Plan& plan, std::span<const Node* const> parts);

}  // namespace tidemark
