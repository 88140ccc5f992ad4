#pragma once

#include "logic/watch/profile.hpp"

namespace tidemark {

// A night as JSON, which is part of the stored format. Its members go by position, since a year of profiles is read
// each night. Later ones may be added at the end of a list.

/// Without the keys, of which fewer nights are read.
[[nodiscard]] Node night_to_node(const WatchedNight& night);
[[nodiscard]] WatchedNight night_from_node(const Node& node, Timestamp time);

[[nodiscard]] Node keys_to_node(const KeyProfile& keys);
[[nodiscard]] KeyProfile keys_from_node(const Node& node);

}  // namespace tidemark
