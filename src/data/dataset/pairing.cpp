#include "data/dataset/pairing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/digest.hpp"
#include "base/json.hpp"
#include "data/database/sql.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_renamed_from = 1'000'000;  // Beyond any dataset's own indexes.
constexpr std::size_t k_sure_digits = 15;          // Two numbers of so many never share a double.

struct Decimal {
  bool is_negative = false;
  std::string digits{};  ///< Without zeros at either end.
  double exponent = 0;

  bool operator==(const Decimal&) const = default;
};

Decimal decimal_of(std::string_view text) {
  const std::size_t mark = std::min(text.find_first_of("eE"), text.size());
  Decimal number{.exponent = mark < text.size() ? parse_number(text.substr(mark + 1)).value_or(0) : 0};
  bool is_fraction = false;
  for (const char c : text.substr(0, mark)) {
    number.is_negative = number.is_negative || c == '-';
    is_fraction = is_fraction || c == '.';
    if (is_digit(c) && is_fraction) --number.exponent;
    if (is_digit(c) && (c != '0' || !number.digits.empty())) number.digits += c;
  }
  for (; number.digits.ends_with('0'); number.digits.pop_back()) ++number.exponent;
  return number.digits.empty() ? Decimal{} : number;
}

/// With keys in order. A key without a value is as none, since a struct has all of its keys in every row.
Node in_order(const Node& value) {
  if (value.is_list()) {
    Node::List items;
    std::ranges::transform(value.list(), std::back_inserter(items), in_order);
    return items;
  }
  if (!value.is_map()) return value;
  Node::Map entries;
  for (const auto& [key, part] : value.map()) {
    if (!part.is_null()) entries.emplace_back(key, in_order(part));
  }
  std::ranges::sort(entries, {}, &Node::Map::value_type::first);
  return entries;
}

/// The same for all the ways to write one JSON value. Other text has that of itself.
std::optional<double> digest_of_value(std::string_view text) {
  const auto exactly = [](std::string_view word) {
    if (!is_digit(word.back())) return std::string{word};
    const Decimal number = decimal_of(word);
    return fmt::format("\"\\u0000{}{}e{}\"", number.is_negative ? "-" : "", number.digits, number.exponent);
  };
  std::string canonical{text};
  try {
    if (text.starts_with('{') || text.starts_with('['))
      canonical = stored_json(in_order(parse_json(with_bare_words(text, exactly))));
  } catch (const Error&) {
    // It only starts like JSON.
  }
  return static_cast<double>(digest(canonical) % static_cast<std::uint64_t>(k_exact_limit));
}

bool is_integer_type(const Column& column) {
  return column.kind() == Kind::number && column.guess.whole && column.stored_type.find('(') == std::string::npos &&
         !column.stored_type.empty();
}

}  // namespace

bool is_same_decimal(std::string_view one, std::string_view other) { return decimal_of(one) == decimal_of(other); }

PairedColumn::PairedColumn(const Dataset& data, Column column)
    : data_{&data}, column_{std::move(column)}, name_{column_.name} {
  column_.name = fmt::format("tidemark:{}", column_.index);  // So that its value is its cell.
}

PairedColumn PairedColumn::renamed() const {
  Column moved = column_;
  moved.index += k_renamed_from;
  PairedColumn result{*data_, moved};
  result.name_ = name_;
  result.selection_ = cell() + " AS " + result.cell();
  return result;
}

PairedColumn::Basis PairedColumn::basis_with(const PairedColumn& other) const {
  const Column& a = column_;
  const Column& b = other.column_;
  const auto either = [&](Kind kind) { return a.kind() == kind || b.kind() == kind; };
  const auto has_times = [](const Column& column) {
    return column.kind() == Kind::time || (column.kind() == Kind::text && !column.stored_type.empty());
  };
  const bool is_same_type =
      a.stored_type == b.stored_type && !contains(a.stored_type, "MAP(") && a.stored_type != "JSON";
  if (!a.stored_type.empty() && (is_same_type || (is_integer_type(a) && is_integer_type(b)))) return Basis::identity;
  if (a.is_forced_text || b.is_forced_text) return Basis::text;
  if (may_be_nested() || other.may_be_nested()) return Basis::nested;
  if (either(Kind::other)) return Basis::text;
  if (either(Kind::boolean)) return Basis::boolean;
  if (either(Kind::time)) return has_times(a) && has_times(b) ? Basis::time : Basis::text;
  // One stray word makes a column of numbers text. But where both are text, 1.10 may be a version.
  const auto is_text = [](const Column& column) {
    return column.kind() != Kind::number || column.is_compared_as_text();
  };
  return is_text(a) && is_text(b) ? Basis::text : Basis::number;
}

std::string PairedColumn::number() const {
  if (column_.stored_type == "FLOAT") return sql_double(text());  // Widened bit by bit, 19.99 would be another number.
  if (!is_written()) return sql_double(cell());
  const std::string read =
      column_.guess.decimal != 0 ? sql_double(data_->typed(column_)) : "TRY_CAST(" + text() + " AS DOUBLE)";
  // A leading zero makes a code.
  return fmt::format("CASE WHEN {0} < '00' OR {0} >= '0:' THEN {1} END", text(), read);
}

std::string PairedColumn::digits() const {
  if (column_.guess.decimal == 0) return text();
  return fmt::format("replace(regexp_replace({}, '[^-+0-9eE{}]', '', 'g'), ',', '.')", text(), column_.guess.decimal);
}

std::string PairedColumn::microseconds() const {
  return fmt::format("(CAST({} AS HUGEINT) * 1000 + coalesce(microsecond(TRY_CAST({} AS TIMESTAMP)) % 1000, 0))",
                     data_->millis(column_), cell());
}

std::string PairedColumn::truth() const {
  return fmt::format("CASE lower(trim({0})) WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE {0} END", text());
}

bool PairedColumn::may_be_nested() const {
  const std::string& type = column_.stored_type;
  if (!type.empty())
    return type.ends_with(']') || type.starts_with("STRUCT") || type.starts_with("MAP") || type == "JSON";
  const bool is_not_only_strings = column_.quoted == Quoted::none || column_.quoted == Quoted::some;
  return is_not_only_strings && column_.kind() == Kind::text && column_.guess.leaning == Kind::text;
}

std::string PairedColumn::nested_digest() const {
  const bool is_typed = column_.kind() == Kind::other && may_be_nested();
  return fmt::format("{}({})", data_->engine().text_function("digest of value", digest_of_value),
                     is_typed ? "CAST(to_json(" + cell() + ") AS VARCHAR)" : text());
}

/// Long numbers are subtracted exactly, since as doubles they lose more than a tolerance forgives.
std::string PairedColumn::distance_to(const PairedColumn& other) const {
  const auto exactly = [&](const char* type) {
    return fmt::format("CAST(abs(TRY(TRY_CAST({1} AS {0}) - TRY_CAST({2} AS {0}))) AS DOUBLE)", type, digits(),
                       other.digits());
  };
  return fmt::format("coalesce(CASE WHEN abs({0}) >= 1e9 THEN coalesce({2}, {3}) END, abs({0} - {1}))", number(),
                     other.number(), exactly("DECIMAL(38, 12)"), exactly("DECIMAL(38, 0)"));
}

std::string PairedColumn::numbers_differ(const PairedColumn& other, const Tolerance& tolerance) const {
  const std::string a = number();
  const std::string b = other.number();
  if (tolerance.absolute > 0 || tolerance.relative > 0) {
    // A little more, or 1.01 would lie further than 0.01 from 1.
    return fmt::format(
        "CASE WHEN isfinite({0} - {1}) THEN {4} > greatest({2}, {3} * abs({0})) * (1 + 1e-9) ELSE {0} <> {1} END", a, b,
        sql_number(tolerance.absolute), sql_number(tolerance.relative), distance_to(other));
  }
  const std::string same = data_->engine().text_function("same decimal", [](std::string_view both) {
    const std::size_t bar = both.find('|');
    return is_same_decimal(both.substr(0, bar), both.substr(bar + 1)) ? 1.0 : 0.0;
  });
  const std::string inexactly = fmt::format("{}({} || '|' || {}) = 0", same, digits(), other.digits());
  // The digits of a double beyond its own are only a way to write it, unless they make another whole number.
  const std::string may_hide_digits =
      is_floating() || other.is_floating()
          ? fmt::format("abs({}) BETWEEN {} AND 1e19", a, sql_number(k_exact_limit))
          : fmt::format("greatest(length({}), length({})) > {}", text(), other.text(), k_sure_digits);
  return fmt::format("CASE WHEN {0} = {1} THEN CASE WHEN {2} THEN {3} ELSE false END ELSE {0} <> {1} END", a, b,
                     may_hide_digits, inexactly);
}

std::string PairedColumn::differs_from(const PairedColumn& other, const Tolerance& tolerance) const {
  const auto distinct = [](const std::string& a, const std::string& b) {
    return "(" + a + " IS DISTINCT FROM " + b + ")";
  };
  std::string as_texts = distinct(text(), other.text());
  const Basis basis = basis_with(other);
  if (basis == Basis::text) return as_texts;
  if (basis == Basis::boolean) return distinct(truth(), other.truth());
  if (basis == Basis::nested) return distinct(nested_digest(), other.nested_digest());
  const bool forgives = column_.kind() == Kind::number && (tolerance.absolute > 0 || tolerance.relative > 0);
  if (basis == Basis::identity && !forgives) return distinct(cell(), other.cell());
  const std::string by_value = fmt::format(
      "coalesce({}, {})",
      basis == Basis::time ? microseconds() + " <> " + other.microseconds() : numbers_differ(other, tolerance),
      as_texts);

  // Most cells are settled without being read.
  return is_written_like(other) ? fmt::format("CASE WHEN {} THEN {} ELSE false END", as_texts, by_value) : by_value;
}

bool PairedColumn::is_written_like(const PairedColumn& other) const {
  return is_written() && other.is_written() && column_.guess.order == other.column_.guess.order &&
         (column_.guess.decimal == ',') == (other.column_.guess.decimal == ',');
}

std::optional<std::string> PairedColumn::spelling_for(const PairedColumn& other) const {
  if (is_written_like(other)) return text();
  const std::string& type = column_.stored_type;
  if (type.empty() || type != other.column_.stored_type || column_.kind() == Kind::other) return std::nullopt;
  // DuckDB's hash is one to one for up to 64 bits. Beyond them, it is the same for 0 and -1.
  return type.ends_with("HUGEINT") || type.starts_with("DECIMAL")
             ? text()
             : fmt::format("CASE WHEN {0} IS NOT NULL THEN hash({0}) END", cell());
}

Names PairedColumn::key_for(const PairedColumn& other) const {
  const auto or_else = [](const std::string& value, const std::string& rest) {
    return Names{value, fmt::format("CASE WHEN {} IS NULL THEN {} END", value, rest)};
  };
  switch (basis_with(other)) {
    case Basis::identity:
      return {cell()};
    case Basis::boolean:
      return {truth()};
    case Basis::time:
      return or_else(microseconds(), text());
    case Basis::nested:
      return {nested_digest()};
    case Basis::text:
      return {text()};
    case Basis::number:
      break;
  }
  const std::string whole = data_->engine().number_function("short whole", [](double value) -> std::optional<double> {
    return std::abs(value) < 1e15 && value == std::floor(value) ? std::optional{value + 0.0} : std::nullopt;
  });
  const std::string without_last_zeros =
      fmt::format(R"(regexp_replace({}, '^(-?\d+)(?:(\.\d*[1-9])0*|\.0*)$', '\1\2'))", digits());
  return or_else(
      whole + "(" + number() + ")",
      fmt::format("CASE WHEN {0} IS NULL THEN {1} WHEN length({2}) > {3} THEN {2} ELSE CAST({0} AS VARCHAR) END",
                  number(), text(), without_last_zeros, k_sure_digits));
}

}  // namespace tidemark
