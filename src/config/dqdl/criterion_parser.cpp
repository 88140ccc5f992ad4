#include "config/dqdl/criterion_parser.hpp"

#include <re2/re2.h>

#include <cmath>

namespace tidemark::dqdl {
namespace {

using Op = Formula::Op;

constexpr std::size_t k_most_terms = 200;
constexpr double k_longest_reach = 100'000;

class FormulaParser {
 public:
  explicit FormulaParser(TokenReader& reader) : reader_{reader} {}

  Formula one_number() {
    const Place place = reader_.peek().place;
    return scalar(chain(), place);
  }

 private:
  static Formula scalar(Formula formula, const Place& place) {
    if (formula.is_list())
      throw place.mistake("last(k) is a list, and one number is needed", "write avg(last(k)), for example");
    return formula;
  }

  /// From left to right, without precedence, as Deequ does it.
  Formula chain() {
    static const std::map<std::string, Op> k_operators{
        {"+", Op::add}, {"-", Op::subtract}, {"*", Op::multiply}, {"/", Op::divide}};
    const Place place = reader_.peek().place;
    Formula result = term();
    while (reader_.peek().kind == Token::Kind::symbol && k_operators.contains(reader_.peek().text)) {
      const Op op = k_operators.at(reader_.next().text);
      const Place later = reader_.peek().place;
      result = {.op = op, .operands = {scalar(result, place), scalar(term(), later)}};
    }
    return result;
  }

  Formula term() {
    if (++terms_ > k_most_terms) throw reader_.peek().place.mistake("this bound has more than the limit of 200 terms");
    if (reader_.take("(")) {
      Formula inner = chain();
      reader_.expect(")");
      return inner;
    }
    return reader_.peek().kind == Token::Kind::word && reader_.peek(1).is("(") ? call() : number();
  }

  Formula number() {
    static const RE2 k_number{R"(\d+(\.\d+)?)"};
    const std::string sign = reader_.take("-") ? "-" : "";
    const Token& token = reader_.peek();
    if (token.kind != Token::Kind::word || !RE2::FullMatch(token.text, k_number))
      throw reader_.unexpected("a number such as 0.5");
    const std::string literal = sign + reader_.next().text;
    const std::optional<double> value = parse_number(literal);
    if (!value || !std::isfinite(*value)) throw token.place.mistake("this number is too large");
    return {.number = *value, .literal = literal};
  }

  double count(double least) {
    const Place place = reader_.peek().place;
    const double value = number().number;
    if (value < least || value > k_longest_reach || value != std::floor(value))
      throw place.mistake("this must be a whole number from " + exact_number(least) + " to 100,000");
    return value;
  }

  Formula call() {
    static const std::map<std::string, Op> k_functions{
        {"last", Op::last}, {"index", Op::index}, {"abs", Op::abs}, {"avg", Op::avg},      {"median", Op::median},
        {"min", Op::min},   {"max", Op::max},     {"sum", Op::sum}, {"std", Op::deviation}};
    const Token& name = reader_.next();
    if (!k_functions.contains(name.text))
      throw name.place.mistake("unknown function " + excerpt(name.text),
                               "choose one of: last, index, abs, avg, median, min, max, sum, std");
    Formula formula{.op = k_functions.at(name.text)};
    reader_.expect("(");
    if (formula.op == Op::last) {
      formula.number = reader_.peek().is(")") ? 1 : count(1);
    } else if (formula.op == Op::abs) {
      formula.operands.push_back(one_number());
    } else if (formula.op == Op::index) {
      const Formula& list = formula.operands.emplace_back(chain());
      reader_.expect(",");
      formula.number = count(0);
      if (list.op != Op::last || formula.number >= list.number)
        throw name.place.mistake("index takes last(k), and a place from 0 to below k");
    } else {
      do formula.operands.push_back(chain());
      while (reader_.take(","));
    }
    reader_.expect(")");
    return formula;
  }

  TokenReader& reader_;
  std::size_t terms_ = 0;
};

std::optional<Millis> take_unit(TokenReader& reader) {
  if (reader.take("minutes")) return std::chrono::minutes{1};
  if (reader.take("hours")) return std::chrono::hours{1};
  return reader.take("days") ? std::optional{k_day} : std::nullopt;
}

Moment parse_moment(TokenReader& reader) {
  constexpr double k_longest_millis = 1e15;
  const bool is_shifted = reader.take("(");
  for (const char* part : {"now", "(", ")"}) reader.expect(part);
  if (!is_shifted) return {};
  const double sign = reader.take("-") ? -1 : reader.take("+") ? 1 : throw reader.unexpected("+ or -");
  const Place place = reader.peek().place;
  const Formula amount = FormulaParser{reader}.one_number();
  const std::optional<Millis> unit = take_unit(reader);
  if (!unit) throw reader.unexpected("minutes, hours or days");
  reader.expect(")");
  const double millis =
      amount.op == Op::number ? sign * amount.number * static_cast<double>(unit->count()) : k_longest_millis;
  if (std::abs(millis) >= k_longest_millis) throw place.mistake("this must be a plain length of time, such as 3 days");
  return {Millis{std::llround(millis)}};
}

Operand parse_operand(TokenReader& reader) {
  static const std::map<std::string, Keyword> k_keywords{
      {"null", Keyword::null}, {"empty", Keyword::empty}, {"whitespaces_only", Keyword::whitespaces_only}};
  const Token& token = reader.peek();
  if (token.kind == Token::Kind::string || token.kind == Token::Kind::constant) return reader.string();
  if (token.kind == Token::Kind::word && k_keywords.contains(lower(token.text)))
    return k_keywords.at(lower(reader.next().text));
  if (token.is("now") || (token.is("(") && reader.peek(1).is("now"))) return parse_moment(reader);
  Formula formula = FormulaParser{reader}.one_number();
  return Amount{std::move(formula), take_unit(reader)};
}

void add_listed(TokenReader& reader, std::vector<Operand>& operands) {
  if (reader.peek().kind != Token::Kind::constant) return operands.push_back(parse_operand(reader));
  for (const std::string& value : reader.constant()) operands.emplace_back(value);
}

std::vector<Operand> parse_list(TokenReader& reader) {
  std::vector<Operand> operands;
  if (reader.peek().kind == Token::Kind::constant) {
    add_listed(reader, operands);
    return operands;
  }
  reader.expect("[");
  do add_listed(reader, operands);
  while (reader.take(",") && !reader.peek().is("]"));
  reader.expect("]");
  return operands;
}

}  // namespace

std::optional<Criterion> parse_criterion(TokenReader& reader) {
  using enum Comparator;
  static const std::map<std::string, Comparator> k_signs{{"=", equal},    {"!=", unequal}, {"<", less},
                                                         {"<=", at_most}, {">", greater},  {">=", at_least}};
  const std::size_t start = reader.position();
  Criterion criterion{reader.peek().place};
  const bool is_negated = reader.take("not");
  if (reader.take("between")) {
    criterion.comparator = is_negated ? not_between : between;
    criterion.operands.push_back(parse_operand(reader));
    if (!reader.take("AND")) reader.expect("and");
    criterion.operands.push_back(parse_operand(reader));
  } else if (reader.take("in")) {
    criterion.comparator = is_negated ? not_in : in;
    criterion.operands = parse_list(reader);
  } else if (reader.take("matches")) {
    criterion = {criterion.place, {}, is_negated ? unequal : equal, true, {reader.string()}};
  } else if (is_negated) {
    throw reader.unexpected("between, in or matches");
  } else if (reader.peek().kind == Token::Kind::symbol && k_signs.contains(reader.peek().text)) {
    criterion.comparator = k_signs.at(reader.next().text);
    criterion.operands.push_back(parse_operand(reader));
  } else {
    return std::nullopt;
  }
  criterion.text = reader.text_from(start);
  return criterion;
}

}  // namespace tidemark::dqdl
