// The fuzzer's entry. TIDEMARK_FUZZ names one of the parser laws; without it, they are listed with their pieces.

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "support/parsers.hpp"

namespace tidemark {
namespace {

const ParserLaw& chosen_law() {
  const char* name = std::getenv("TIDEMARK_FUZZ");
  const auto found = std::ranges::find(parser_laws(), std::string{name != nullptr ? name : ""}, &ParserLaw::name);
  if (found != parser_laws().end()) return *found;
  for (const ParserLaw& law : parser_laws()) {
    for (const std::string& piece : law.pieces) {
      std::string escaped;
      for (const char c : piece) escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
      fmt::print("{} \"{}\"\n", law.name, escaped);
    }
  }
  std::fflush(stdout);
  std::_Exit(0);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const ParserLaw& law = chosen_law();
  if (!is_kept(law, {reinterpret_cast<const char*>(bytes), size})) std::abort();
  return 0;
}

}  // namespace tidemark
