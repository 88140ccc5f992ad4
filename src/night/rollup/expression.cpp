#include "night/rollup/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace tidemark {
namespace {

using Form = Expression::Form;

struct Signature {
  std::string_view name;
  std::size_t arguments;
  std::string_view usage;
};
constexpr std::array k_functions{Signature{"expr", 1, "expr(arithmetic)"},
                                 Signature{"split", 2, "split(text, separator)"},
                                 Signature{"get", 2, "get(list, index)"},
                                 Signature{"substr", 3, "substr(text, start, length)"},
                                 Signature{"minioffset", 2, "minioffset(time, minutes)"},
                                 Signature{"delta", 1, "delta(value)"},
                                 Signature{"sum", 1, "sum(value)"},
                                 Signature{"avg", 1, "avg(value)"},
                                 Signature{"max", 1, "max(value)"},
                                 Signature{"min", 1, "min(value)"},
                                 Signature{"count", 1, "count(value) or count(*)"}};

// From the loosest to the tightest. A longer spelling comes before its start.
constexpr std::array<std::array<std::string_view, 4>, 6> k_operators{
    {{"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%"}}};

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, Location where) : rest_{text}, where_{std::move(where)} {}

  Expression whole() {
    Expression result = binary(0).tree;
    skip_space();
    if (rest_.empty()) return result;
    fail("unexpected " + excerpt(trim(rest_)),
         rest_[0] == '=' ? "did you mean '=='?" : "operators are + - * / % == != < <= > >= && || and !");
  }

 private:
  struct Parsed {
    Expression tree;
    std::size_t height = 1;
  };

  [[noreturn]] void fail(const std::string& problem, const std::string& hint) const {
    throw UsageError{where_, problem, hint};
  }
  void limit(std::size_t depth) const {
    if (depth > k_max_nesting)
      fail(fmt::format("the expression is nested deeper than the limit of {}", k_max_nesting),
           "move a part into an innerfield");
  }

  std::string_view advance(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    where_.line += static_cast<int>(std::ranges::count(taken, '\n'));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  void skip_space() { advance(rest_.find_first_not_of(" \t\r\n")); }
  bool take(std::string_view token) {
    skip_space();
    return !token.empty() && rest_.starts_with(token) && !advance(token.size()).empty();
  }
  void close_bracket() {
    if (!take(")"))
      fail(rest_.empty() ? "a bracket is not closed" : "expected ')' before " + excerpt(trim(rest_)),
           "check the brackets and commas");
  }

  Parsed leaf(Form form, std::string_view word) { return {{form, std::string{word}, {}, where_.line}}; }
  void adopt(Parsed& parent, Parsed child) const {
    parent.height = std::max(parent.height, child.height + 1);
    limit(parent.height);
    parent.tree.arguments.push_back(std::move(child.tree));
  }

  Parsed binary(std::size_t level) {
    if (level == k_operators.size()) return unary();
    for (Parsed left = binary(level + 1);;) {
      const auto* found =
          std::ranges::find_if(k_operators.at(level), [&](std::string_view token) { return take(token); });
      if (found == k_operators.at(level).end()) return left;
      Parsed call = leaf(Form::call, *found);
      adopt(call, std::move(left));
      adopt(call, binary(level + 1));
      left = std::move(call);
    }
  }

  Parsed unary() {
    limit(++depth_);
    Parsed result;
    if (const bool negative = take("-"); negative || take("!")) {
      result = leaf(Form::call, negative ? "-" : "!");
      adopt(result, unary());
    } else if (take("(")) {
      result = binary(0);
      close_bracket();
    } else {
      result = operand();
    }
    --depth_;
    return result;
  }

  Parsed operand() {
    for (const auto& [start, form] :
         {std::pair{"source.$F{", Form::column}, {"$F{", Form::field}, {"$P{", Form::param}}) {
      if (!take(start)) continue;
      const std::size_t end = rest_.find_first_of("{}\n");
      if (end == std::string_view::npos || rest_[end] != '}' || trim(rest_.substr(0, end)).empty())
        fail(fmt::format("{} needs a name and a closing brace", start), fmt::format("write it like {}name}}", start));
      return leaf(form, trim(advance(end + 1).substr(0, end)));
    }
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return text();
    if (!rest_.empty() && (is_digit(rest_[0]) || rest_[0] == '.')) return number();
    const std::string_view word =
        advance(static_cast<std::size_t>(std::ranges::find_if_not(rest_, is_word) - rest_.begin()));
    if (is_one_of(lower(word), {"true", "false"})) return leaf(Form::flag, lower(word));
    if (word.empty())
      fail(rest_.empty() ? "a value is missing" : "expected a value before " + excerpt(trim(rest_)),
           "a value is a number, 'text', $F{field}, $P{param}, source.$F{column} or a function");
    if (!take("("))
      fail("unknown word " + excerpt(word),
           fmt::format("did you mean '{0}' in quotes, $F{{{0}}} or source.$F{{{0}}}?", word));
    return function(word);
  }

  /// A quote is written twice to stand for itself.
  Parsed text() {
    const std::string_view quote = advance(1);
    Parsed result = leaf(Form::text, "");
    while (true) {
      const std::size_t end = rest_.find(quote);
      if (end == std::string_view::npos) fail("a quote is not closed", fmt::format("end the text with {}", quote));
      result.tree.word += advance(end + 1).substr(0, end);
      if (!rest_.starts_with(quote)) return result;
      result.tree.word += advance(1);
    }
  }

  Parsed number() {
    std::size_t end = 1;
    const auto signs_exponent = [&] {
      return (rest_[end] == '-' || rest_[end] == '+') && (rest_[end - 1] == 'e' || rest_[end - 1] == 'E');
    };
    while (end < rest_.size() && (is_word(rest_[end]) || rest_[end] == '.' || signs_exponent())) ++end;
    const std::string_view word = advance(end);
    if (!std::isfinite(parse_number(word).value_or(HUGE_VAL)))
      fail(excerpt(word) + " is not a number", "write it like 12, 0.5 or 1e6");
    return leaf(Form::number, word);
  }

  Parsed function(std::string_view name) {
    const auto* known = std::ranges::find(k_functions, name, &Signature::name);
    if (known == k_functions.end()) {
      Names names;
      for (const Signature& each : k_functions) names.emplace_back(each.name);
      fail("unknown function " + excerpt(name), suggest(name, names));
    }
    Parsed call = leaf(Form::call, name);
    skip_space();
    if (name == "count" && (rest_.starts_with(')') || take("*"))) {
      adopt(call, leaf(Form::number, "1"));
    } else {
      do {
        adopt(call, binary(0));
      } while (take(","));
    }
    close_bracket();
    if (call.tree.arguments.size() != known->arguments)
      fail(fmt::format("{} takes {}", name, counted(known->arguments, "argument")),
           fmt::format("write it like {}", known->usage));
    return call;
  }

  std::string_view rest_;
  Location where_;
  std::size_t depth_ = 0;
};

}  // namespace

Expression parse_expression(std::string_view text, const Location& where) {
  return ExpressionParser{text.substr(0, text.find_last_not_of(" \t\r\n") + 1), where}.whole();
}

bool is_aggregate(const Expression& expression) {
  return expression.form == Form::call && is_one_of(expression.word, {"sum", "avg", "max", "min", "count"});
}

bool has_aggregate(const Expression& expression) {
  return is_aggregate(expression) || std::ranges::any_of(expression.arguments, has_aggregate);
}

}  // namespace tidemark
