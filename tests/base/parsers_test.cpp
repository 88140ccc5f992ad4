#include "support/parsers.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

TEST_CASE("each parser keeps its law, or refuses the text", "[core]") {
  for (const ParserLaw& law : parser_laws()) {
    CAPTURE(law.name);
    check_property([&] { return is_kept(law, any::text(law.pieces)); });
  }
}

}  // namespace
}  // namespace tidemark
