#pragma once

#include <optional>
#include <span>

#include "logic/watch/profile.hpp"

namespace tidemark {

[[nodiscard]] bool is_named_like_key(const std::string& name);

/// The column, or pair of columns, by which the table lists the same things each night. Empty if it does not.
/// A pair is only a candidate, since a profile does not tell how two columns go together.
[[nodiscard]] Names find_snapshot_key(std::span<const WatchedNight> nights);

/// The column that is meant to tell rows apart, and does so in every sample.
[[nodiscard]] std::optional<std::string> find_row_id(std::span<const WatchedNight> nights);

}  // namespace tidemark
