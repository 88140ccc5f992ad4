#include "rollup/expression.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

namespace {

std::size_t height(const tidemark::Expression& node) {
  std::size_t below = 0;
  for (const tidemark::Expression& argument : node.arguments) below = std::max(below, height(argument));
  return below + 1;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text{reinterpret_cast<const char*>(bytes), size};
  try {
    if (height(tidemark::parse_expression(text, {"fuzz", 1})) > tidemark::k_max_nesting) std::abort();
  } catch (const tidemark::UsageError& mistake) {
    if (mistake.where.line < 1 || mistake.where.line > 1 + std::ranges::count(text, '\n')) std::abort();
  }
  return 0;
}
