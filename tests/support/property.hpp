#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace tidemark {

/// Random choices for a property. RapidCheck makes them, and shrinks them when it fails.
namespace any {
/// From `least` to `most`, inclusive.
std::int64_t integer(std::int64_t least, std::int64_t most);
std::size_t size(std::size_t least, std::size_t most);
/// Some of `pieces`, in a row.
std::string text(const std::vector<std::string>& pieces);
std::string one_of(const std::vector<std::string>& choices);
}  // namespace any

/// Checks that `holds` is true for so many draws from a fixed seed.
void check_property(const std::function<bool()>& holds, int draws = 400);

}  // namespace tidemark
