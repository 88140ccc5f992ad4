#pragma once

#include "base/text.hpp"

namespace tidemark {

/// One of our parsers, with what must hold for any text. The property tests and the fuzzer both go through these.
struct ParserLaw {
  std::string name;
  Names pieces;  ///< From which telling texts are made.
  /// It may also throw Error, as the parser does for a mistake. Anything else that it throws is a fault.
  bool (*holds)(const std::string& text);
};

[[nodiscard]] const std::vector<ParserLaw>& parser_laws();
/// Whether the law holds, or the text is refused with a line that it has.
[[nodiscard]] bool is_kept(const ParserLaw& law, const std::string& text);

}  // namespace tidemark
