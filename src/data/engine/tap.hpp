#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "data/engine/engine.hpp"

namespace tidemark {

/// Gets the values that pass a place in a statement, a batch at a time and without nulls. It runs on several threads at
/// once, and lives as long as the engine.
template <class Cell>
using Tap = std::function<void(std::span<const Cell>)>;

// Each returns the name of an SQL function that shows its argument to the tap, and is null only where that is.
[[nodiscard]] std::string tap_integers(Engine& engine, Tap<std::int64_t> tap);
[[nodiscard]] std::string tap_texts(Engine& engine, Tap<std::string_view> tap);

}  // namespace tidemark
