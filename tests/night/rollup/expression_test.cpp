#include "night/rollup/expression.hpp"

#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

/// With every bracket written out.
std::string spelt_out(const Expression& node) {
  using enum Expression::Form;
  Names parts;
  for (const Expression& argument : node.arguments) parts.push_back(spelt_out(argument));
  if (node.form == text) return "'" + replace_all(node.word, "'", "''") + "'";
  if (node.form == number || node.form == flag) return node.word;
  if (node.form != call)
    return (node.form == column ? "source.$F{" : node.form == field ? "$F{" : "$P{") + node.word + "}";
  if (is_letter(node.word[0])) return node.word + "(" + join(parts, ", ") + ")";
  return "(" + (parts.size() == 1 ? node.word + parts[0] : join(parts, " " + node.word + " ")) + ")";
}

std::string any_expression(int depth) {
  const auto inner = [&] { return any_expression(depth - 1); };
  switch (depth == 0 ? 0 : any::integer(0, 4)) {
    case 0:
      return any::one_of({"1", "2.5e-3", "true", "'it''s ) \"'", "''", "$F{a b}", "$P{p}", "source.$F{é}"});
    case 1:
      return "(" + any::one_of({"-", "!"}) + inner() + ")";
    case 2:
      return any::one_of({"expr", "sum", "delta"}) + "(" + inner() + ")";
    case 3:
      return "substr(" + inner() + ", " + inner() + ", " + inner() + ")";
    default:
      return "(" + inner() + any::one_of({" + ", " - ", " * ", " % ", " <= ", " < ", " != ", " && ", " || "}) +
             inner() + ")";
  }
}

TEST_CASE("an expression reads back as it was written", "[rollup]") {
  check_property([] {
    const std::string text = any_expression(4);
    return spelt_out(parse_expression(text, {})) == text;
  });
}

TEST_CASE("any text is an expression or a mistake within it", "[rollup]") {
  check_property([] {
    const std::string text = any::text({"(", ")", "$F{", "a",     "}", "'",  "\"", "1", "e", "-",
                                        ".", ",", "sum", "count", "*", "\n", "&",  "=", "!", "\xFF"});
    try {
      const std::string once = spelt_out(parse_expression(text, {"t", 1}));
      return spelt_out(parse_expression(once, {})) == once;
    } catch (const UsageError& mistake) {
      return mistake.where.line >= 1 && mistake.where.line <= 1 + std::ranges::count(text, '\n');
    }
  });
}

TEST_CASE("operators bind as in C, and nesting has a limit", "[rollup]") {
  CHECK(spelt_out(parse_expression("1-2-3*-4<5==!true||1&&2", {})) ==
        "(((((1 - 2) - (3 * (-4))) < 5) == (!true)) || (1 && 2))");
  std::string chain = "1";
  for (int i = 0; i < 100'000; ++i) chain += "+1";
  for (const std::string& text : {std::string(100'000, '('), std::string(100'000, '!'), chain})
    CHECK_THROWS_WITH(parse_expression(text, {}), "the expression is nested deeper than the limit of 100");
}

}  // namespace
}  // namespace tidemark
