#include "config/dqdl/spark_sql.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "config/dqdl/spark_casts.hpp"
#include "data/database/sql.hpp"
#include "data/engine/sql_tokens.hpp"

namespace tidemark::dqdl {
namespace {

using Words = std::span<const std::string>;

constexpr std::size_t k_most_sql_depth = 100;

/// Takes a string or a name in backticks from the front.
std::string take_quoted(std::string_view& rest) {
  static const std::map<char, std::string> k_escapes{{'n', "\n"}, {'t', "\t"}, {'r', "\r"}, {'%', "\\%"}, {'_', "\\_"}};
  const char quote = rest[0];
  std::string content;
  std::size_t at = 1;
  for (; at < rest.size(); ++at) {
    const bool is_doubled = rest[at] == quote && rest.substr(at + 1).starts_with(quote);
    if (rest[at] == quote && !is_doubled) break;
    const bool is_escape = rest[at] == '\\' && quote != '`' && at + 1 < rest.size();
    if (is_doubled || is_escape) ++at;
    content += is_escape && k_escapes.contains(rest[at]) ? k_escapes.at(rest[at]) : std::string{rest[at]};
  }
  std::string token = quote == '`' ? sql_name(content) : sql_text(content);
  if (at == rest.size()) token.pop_back();  // So that the engine too finds it open.
  rest.remove_prefix(std::min(at + 1, rest.size()));
  return token;
}

std::string with_own_quotes(std::string_view sql) {
  std::string result;
  while (!sql.empty()) {
    if (contains("'\"`", sql.substr(0, 1))) {
      result += take_quoted(sql);
      continue;
    }
    const std::size_t length = sql.starts_with("--") ? std::min(sql.find('\n'), sql.size()) : 1;
    result += sql.substr(0, length);
    sql.remove_prefix(length);
  }
  return result;
}

/// Functions that DuckDB lacks, or has with another meaning, by their names and how many arguments they take.
const std::map<std::pair<std::string, std::size_t>, const char*> k_functions{
    {{"now", 0}, "run_time()"},
    {{"current_timestamp", 0}, "run_time()"},
    {{"current_date", 0}, "CAST(run_time() AS DATE)"},
    {{"isnull", 1}, "(($1) IS NULL)"},
    {{"isnotnull", 1}, "(($1) IS NOT NULL)"},
    {{"nvl", 2}, "coalesce($1, $2)"},
    {{"nvl2", 3}, "if(($1) IS NOT NULL, $2, $3)"},
    {{"log", 1}, "ln($1)"},
    {{"pmod", 2}, "fmod($1, $2)"},
    {{"kurtosis", 1}, "kurtosis_pop($1)"},
    {{"skewness", 1},
     "if(count($1) = 2 AND min($1) <> max($1), 0, skewness($1) * (count($1) - 2) / sqrt(count($1) * (count($1) - "
     "1e0)))"},
    {{"ltrim", 2}, "ltrim($2, $1)"},
    {{"rtrim", 2}, "rtrim($2, $1)"},
    {{"trim", 2}, "trim($2, $1)"},
    {{"left", 2}, "left($1, if(($2) < 0, 0, $2))"},
    {{"right", 2}, "right($1, if(($2) < 0, 0, $2))"},
    {{"datediff", 2}, "(TRY_CAST($1 AS DATE) - TRY_CAST($2 AS DATE))"},
    {{"date_add", 2}, "(TRY_CAST($1 AS DATE) + CAST($2 AS INTEGER))"},
    {{"date_sub", 2}, "(TRY_CAST($1 AS DATE) - CAST($2 AS INTEGER))"},
    {{"dayofweek", 1}, "(dayofweek($1) + 1)"},
    {{"weekday", 1}, "(isodow($1) - 1)"},
    {{"startswith", 2}, "starts_with($1, $2)"},
    {{"endswith", 2}, "ends_with($1, $2)"},
    {{"locate", 2}, "instr($2, $1)"},
    {{"rlike", 2}, "regexp_matches($1, $2)"},
    {{"regexp_like", 2}, "regexp_matches($1, $2)"},
    {{"regexp_extract", 2}, "regexp_extract($1, $2, 1)"},
    {{"regexp_replace", 3}, R"(regexp_replace($1, $2, regexp_replace($3, '[$](\d)', '\\\1', 'g'), 'g'))"},
    {{"split", 2}, "regexp_split_to_array($1, $2)"},
    {{"substr", 2}, "substr($1, if(($2) = 0, 1, $2))"},
    {{"substr", 3}, "substr($1, if(($2) = 0, 1, $2), if(($3) < 0, 0, $3))"},
    {{"substring", 2}, "substr($1, if(($2) = 0, 1, $2))"},
    {{"substring", 3}, "substr($1, if(($2) = 0, 1, $2), if(($3) < 0, 0, $3))"},
    {{"add_months", 2}, "CAST(TRY_CAST($1 AS DATE) + to_months(CAST($2 AS INTEGER)) AS DATE)"},
    {{"unix_timestamp", 1}, "floor(epoch(TRY_CAST($1 AS TIMESTAMPTZ)))"},
    {{"size", 1}, "coalesce(len($1), -1)"},
};

std::string filled(std::string_view form, const Names& arguments) {
  std::string result;
  for (std::size_t at = 0; at < form.size(); ++at) {
    const bool is_slot = form[at] == '$' && at + 1 < form.size() && is_digit(form[at + 1]);
    result += is_slot ? arguments.at(static_cast<std::size_t>(form[++at] - '1')) : std::string{form[at]};
  }
  return result;
}

/// The functions that are casts, with their types.
const std::map<std::string, const char*> k_casts{{"int", "int"},
                                                 {"bigint", "bigint"},
                                                 {"smallint", "smallint"},
                                                 {"double", "double"},
                                                 {"float", "float"},
                                                 {"decimal", "decimal"},
                                                 {"date", "date"},
                                                 {"to_date", "date"},
                                                 {"timestamp", "timestamp"},
                                                 {"to_timestamp", "timestamp"}};

std::string lenient_cast(const std::string& argument) {
  static const RE2 k_cast{R"((?is)(.*)\sAS\s+(\w+\s*(?:\([\d, ]*\))?)\s*)"};
  std::string value;
  std::string type;
  return RE2::FullMatch(argument, k_cast, &value, &type) ? spark_cast(value, std::string{trim(type)})
                                                         : "TRY_CAST(" + argument + ")";
}

/// As in the type decimal(10).
bool is_precision(const std::string& name, const std::string& argument) {
  return name == "decimal" && parse_number(argument);
}

bool is_day_of_week(const std::string& field) {
  return is_one_of(lower(replace_all(field, "'", "")), {"dow", "dayofweek"});
}

/// Spark sorts nulls as the least values, and DuckDB last in either direction.
Names with_nulls_first(const Names& tokens) {
  struct Bracket {
    bool is_in_order = false;
    bool places_nulls = false;  ///< The item that is being read does, or is descending.
  };
  std::vector<Bracket> brackets(1);
  Names result;
  const auto end_item = [&] {
    if (brackets.back().is_in_order && !std::exchange(brackets.back().places_nulls, false))
      result.insert(result.end(), {"\n", "NULLS", " ", "FIRST", " "});
  };
  std::string previous;
  for (const std::string& token : tokens) {
    const std::string word = lower(token);
    const bool ends_order =
        is_one_of(word, {")", ";", "limit", "offset", "rows", "range", "union", "intersect", "except"}) &&
        previous != "by" && previous != ",";
    if (ends_order || word == ",") end_item();
    if (ends_order) brackets.back().is_in_order = false;
    if (word == "by" && previous == "order") brackets.back() = {true};
    if (word == "desc" || word == "nulls") brackets.back().places_nulls = true;
    if (word == "(") brackets.emplace_back();
    if (word == ")" && brackets.size() > 1) brackets.pop_back();
    if (!is_blank_token(token)) previous = word;
    result.push_back(token);
  }
  end_item();
  return result;
}

/// Works on pieces: a name with its qualifiers, a literal, a bracket or a whole call, or else one other token.
class SparkTranslator {
 public:
  explicit SparkTranslator(Words tokens) : rest_{tokens} {}

  std::string whole() {
    std::string sql;
    while (!rest_.empty()) {
      sql += until_separator(0);
      if (!rest_.empty()) sql += next();
    }
    return sql;
  }

 private:
  const std::string& next() {
    const std::string& token = rest_.front();
    rest_ = rest_.subspan(1);
    return token;
  }
  [[nodiscard]] bool is_next(std::string_view token, std::size_t ahead = 0) const {
    return ahead < rest_.size() && lower(rest_[ahead]) == token;
  }
  void skip_blanks() {
    while (!rest_.empty() && is_blank_token(rest_.front())) next();
  }

  /// After the opening bracket.
  Names arguments(std::size_t depth) {
    Names found;
    while (!rest_.empty()) {
      found.emplace_back(until_separator(depth + 1));
      if (rest_.empty() || next() == ")") break;
    }
    if (found.size() == 1 && trim(found[0]).empty()) found.clear();
    return found;
  }

  std::string call(const std::string& name, Names given) {
    const std::string folded = lower(name);
    for (std::string& argument : given) argument.erase(0, argument.find_first_not_of(' '));
    if (const auto known = k_functions.find({folded, given.size()}); known != k_functions.end())
      return filled(known->second, given);
    if ((folded == "cast" || folded == "try_cast") && given.size() == 1) return lenient_cast(given[0]);
    if (k_casts.contains(folded) && given.size() == 1 && !is_precision(folded, given[0]))
      return spark_cast(given[0], k_casts.at(folded));
    if ((folded == "date_part" || folded == "datepart") && given.size() == 2 && is_day_of_week(given[0]))
      return "(dayofweek(" + given[1] + ") + 1)";
    if (folded == "array") return "[" + join(given, ", ") + "]";
    if (folded == "extract" && given.size() == 1 && is_day_of_week(split(given[0], ' ')[0]))
      return "(extract(" + given[0] + ") + 1)";
    // DuckDB's own passes over nulls.
    if (folded == "concat" && !given.empty()) return "(CAST(" + join(given, " AS VARCHAR) || CAST(") + " AS VARCHAR))";
    return name + "(" + join(given, ", ") + ")";
  }

  std::string piece(std::size_t depth) {
    static const RE2 k_typed_number{"(?i)([0-9]+)(?:l|s|y|d|f|bd)"};
    std::string text = next();
    if (depth >= k_most_sql_depth) return text;
    if (text == "(") return call("", arguments(depth));
    if (name_in(text).empty()) return text;
    if (std::string digits; RE2::FullMatch(text, k_typed_number, &digits)) return digits;
    if (is_next("(") && !is_one_of(lower(text), {"and", "or", "not", "in"})) {
      next();
      return call(text, arguments(depth));
    }
    if (lower(text) == "primary" || text == "\"primary\"") text = "data";
    if (lower(text).starts_with("current_") && k_functions.contains({lower(text), 0})) return call(text, {});
    while (is_next(".") && rest_.size() > 1 && depth + 1 < k_most_sql_depth) {
      text += next();
      text += piece(++depth);
    }
    return text;
  }

  std::string operand(std::size_t depth) {
    skip_blanks();
    return rest_.empty() ? "" : piece(depth);
  }

  /// Spark gives null for a division by 0, where DuckDB gives an infinity.
  std::string divisor(std::size_t depth) {
    std::string first = operand(depth);
    if (is_one_of(first, {"-", "+"}) && depth < k_most_sql_depth) return first + " " + divisor(depth + 1);
    skip_blanks();
    const bool is_other_number = first.empty() || first[0] == '.' || (is_digit(first[0]) && parse_number(first) != 0);
    if (is_other_number) return first + (first == "." || lower(first).ends_with('e') ? "" : " ");
    const bool goes_on = lower(first) == "case" || is_next("over") || is_next("filter") || is_next("[");
    return goes_on ? first + " " : "nullif(" + first + ", 0) ";
  }

  static std::string take_last(Names& pieces) {
    while (!pieces.empty() && is_blank_token(pieces.back())) pieces.pop_back();
    if (pieces.empty()) return {};
    std::string last = std::move(pieces.back());
    pieces.pop_back();
    return last;
  }

  /// For the operators that DuckDB spells or means otherwise. False if none is next.
  bool read_operator(Names& pieces, std::size_t depth) {
    if (is_next("<") && is_next("=", 1) && is_next(">", 2)) {
      rest_ = rest_.subspan(3);
      pieces.emplace_back(" IS NOT DISTINCT FROM ");
    } else if ((is_next("!") && !is_next("=", 1)) || is_next("div")) {
      pieces.emplace_back(next() == "!" ? " NOT " : "//");
    } else if ((is_next("rlike") || is_next("regexp")) && !is_next("(", 1)) {
      next();
      std::string text = take_last(pieces);
      const bool is_negated = lower(text) == "not";
      if (is_negated) text = take_last(pieces);
      pieces.push_back(std::string{is_negated ? "NOT " : ""} + "regexp_matches(" + text + ", " + operand(depth) + ")");
    } else if (is_next("like") || is_next("ilike")) {
      pieces.push_back(next() + " ");
      pieces.push_back(operand(depth));
      skip_blanks();
      pieces.emplace_back(contains(pieces.back(), "\\") && !is_next("escape") ? " ESCAPE '\\' " : " ");
    } else if (is_next("/")) {
      next();
      pieces.push_back("/ " + divisor(depth));
    } else if (is_next("^")) {
      next();
      const std::string left = take_last(pieces);
      pieces.push_back("xor(CAST(" + left + " AS BIGINT), CAST(" + operand(depth) + " AS BIGINT))");
    } else if (is_next("[") && rest_.size() > 2 && is_digit(rest_[1][0]) && is_next("]", 2)) {
      pieces.push_back("[" + rest_[1] + " + 1]");  // Spark counts from 0.
      rest_ = rest_.subspan(3);
    } else {
      return false;
    }
    return true;
  }

  std::string until_separator(std::size_t depth) {
    Names pieces;
    while (!rest_.empty() && !is_next(",") && !is_next(")")) {
      if (!read_operator(pieces, depth)) pieces.push_back(piece(depth));
    }
    return join(pieces, "");
  }

  Words rest_;
};

}  // namespace

std::string from_spark_sql(std::string_view written) {
  const Names tokens = with_nulls_first(sql_tokens(with_own_quotes(replace_all(written, "\\\"", "\""))));
  return std::string{trim(SparkTranslator{tokens}.whole())};
}

}  // namespace tidemark::dqdl
