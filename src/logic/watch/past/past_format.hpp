#pragma once

#include "base/node.hpp"
#include "logic/watch/past/breach.hpp"
#include "logic/watch/past/look_back.hpp"

namespace tidemark {

// As JSON, which is part of the stored format.

[[nodiscard]] Node look_back_to_node(const LookBack& seen);
[[nodiscard]] LookBack look_back_from_node(const Node& node);

[[nodiscard]] Node breach_to_node(const Breach& breach);
[[nodiscard]] Breach breach_from_node(const Node& node);

}  // namespace tidemark
