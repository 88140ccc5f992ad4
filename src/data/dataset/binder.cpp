#include "data/dataset/binder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/mistakes.hpp"
#include "data/database/sql.hpp"
#include "data/engine/respelling.hpp"
#include "data/engine/sql_tokens.hpp"

namespace tidemark {
namespace {

bool is_date_literal(const std::string& token) {
  return token.size() >= 12 && token[0] == '\'' && is_digit(token[1]) && token[5] == '-' && token[8] == '-';
}

/// The same instant with the offset of `zone`, if the literal has an offset at all.
std::string in_zone(const std::string& literal, const Zone& zone) {
  constexpr std::size_t k_after_minutes = std::string_view{"'2026-03-09 14:30"}.size();
  const std::size_t offset = literal.find_first_of("+-ZzU", k_after_minutes);
  const auto time = parse_written_time(literal.substr(1, literal.size() - 2), zone);
  if (offset == std::string::npos || !time) return literal;
  const std::size_t fraction = std::min(literal.find('.'), offset);
  return sql_text(fmt::format("{}{}{}", zone.format(*time, "%Y-%m-%d %H:%M:%S"),
                              trim(literal.substr(fraction, offset - fraction)), zone.format(*time, "%Ez")));
}

/// An engine ignores the offset of a text that it compares with wall-clock times. Only the zone's own can do no harm.
std::string with_local_offsets(const std::string& fragment, const Dataset& data) {
  Names tokens = sql_tokens(fragment);
  const auto names = [&](const std::string& token, Kind kind) {
    const Column* column = data.find(name_in(token));
    return column != nullptr && column->kind() == kind;
  };
  if (std::ranges::none_of(tokens, [&](const std::string& token) { return names(token, Kind::time); })) return fragment;
  bool after_text = false;
  for (std::string& token : tokens) {
    after_text = names(token, Kind::text) || (after_text && !names(token, Kind::time));
    if (!after_text && is_date_literal(token)) token = in_zone(token, data.engine().zone());
  }
  return join(tokens, "");
}

/// Writes TIMESTAMP before each date that a column of times is compared with, so that one filter suits every engine.
std::string with_typed_times(const std::string& fragment, const Dataset& data) {
  std::string result;
  bool after_time = false;
  for (const std::string& token : sql_tokens(fragment)) {
    const bool is_date = is_date_literal(token);
    result += after_time && is_date ? " TIMESTAMP " + replace_all(token, "T", " ") : token;
    if (is_date || is_blank_token(token) || contains("<>=!(,", token) ||
        is_one_of(lower(token), {"not", "between", "and", "in"}))
      continue;
    const Column* column = data.find(name_in(token));
    after_time = column != nullptr && column->kind() == Kind::time;
  }
  return result;
}

/// The user's SQL reaches an engine as it is written. But a column in double quotes is one in each, where some would
/// compare its name as a text, and `run_time()` is ours.
std::string in_own_spelling(const std::string& fragment, Timestamp now, const Dataset& data) {
  const Names tokens = sql_tokens(without_semicolon(fragment));
  std::string sql;
  std::string written;
  const auto add_standard = [&](const std::string& part) {
    sql += as_written(std::exchange(written, {}), data.dialect()) + part;
  };
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string& token = tokens[at];
    if (lower(token) == "run_time" && at + 2 < tokens.size() && tokens[at + 1] == "(" && tokens[at + 2] == ")") {
      add_standard(spell(data.dialect().instant, sql_number(static_cast<double>(to_millis(now)) / 1000)) + " ");
      at += 2;
    } else if (token == "VARCHAR" && at + 1 < tokens.size() && tokens[at + 1] == ")") {
      add_standard(token);  // As in a learnt rule.
    } else if (token[0] == '"' && data.find(name_in(token)) != nullptr) {
      add_standard(sql_name(data.find(name_in(token))->name));
    } else {
      written += token;
    }
  }
  add_standard("");
  return sql;
}

/// Makes one name of user.mail, where the dataset has such a column.
std::string with_dotted_names(const std::string& fragment, const Dataset& data) {
  if (!data.dialect().audits || !contains(fragment, ".")) return fragment;
  const Names tokens = sql_tokens(fragment);
  std::string result;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    std::string written = tokens[at];
    std::string name = name_in(written);
    for (std::size_t next = at + 2; next < tokens.size() && tokens[next - 1] == "." && !name.empty(); next += 2) {
      name += "." + name_in(tokens[next]);
      if (data.find(numbered_name(name, 1)) != nullptr) (void)data.column(name);  // Which says that there are two.
      if (data.find(name) == nullptr || (next + 1 < tokens.size() && tokens[next + 1] == "(")) continue;
      written = sql_name(name);
      at = next;
    }
    result += written;
  }
  return result;
}

}  // namespace

const Column& Binder::inspect(const Column& column, const Use& use) {
  Use& known = usage_.try_emplace(column.index, use).first->second;
  known.as_value = known.as_value || use.as_value;
  known.as_key = known.as_key || use.as_key;
  known.as_time = known.as_time || use.as_time;
  if (std::ranges::find(used_, &column) == used_.end()) used_.push_back(&column);
  return column;
}

const Column& Binder::take(const std::string& name, const Use& use, Doubt refused) {
  const Column& column = inspect(data_.column(name), use);
  if (column.guess.doubt >= refused) throw data_.wrong_kind(column, "clear");
  return column;
}

const Column& Binder::key(const std::string& name) {
  const Column& column = take(name, {.as_key = true}, Doubt::always);
  if (column.kind() == Kind::number && column.has_twins) {
    data_.notice(
        fmt::format("{}: column {} holds the likes of 1.1 and 1.10, which count as one; to keep them apart, {}",
                    data_.name(), excerpt(column.name), data_.source().advice("text_columns", column.name)));
  }
  return column;
}

const Column& Binder::any(const std::string& name) { return take(name, {.as_value = false}, Doubt::always); }

std::string Binder::millis(const std::string& name) {
  return data_.millis(inspect(data_.column(name), {.as_time = true}));
}

std::string Binder::sql(const std::string& written) {
  const std::string fragment = with_dotted_names(written, data_);
  for (const std::string& word : sql_identifiers(fragment)) {
    if (data_.find(word) != nullptr || data_.find(numbered_name(word, 1)) != nullptr)
      take(word, {.as_key = true}, Doubt::as_value);
  }
  // COLUMNS(...) can read any column without naming it.
  for (const Column& column : has_tokens(fragment, "columns", "(") ? data_.columns() : std::span<const Column>{})
    inspect(column, {.as_key = true});
  const std::string local = with_local_offsets(fragment, data_);
  return sql_fragment(
      in_own_spelling(data_.dialect().reads_text_as_time ? local : with_typed_times(local, data_), now_, data_));
}

std::string Binder::condition(const std::string& fragment) {
  const std::string checked = sql(fragment);
  // A file of only a header has no types for year(t) to go by, and no rows to test.
  const bool no_rows = data_.is_small() && std::ranges::all_of(data_.columns(), [](const Column& column) {
                         return column.kind() == Kind::empty;
                       });
  return no_rows && data_.format() == Format::delimited && data_.columns().size() > 1 ? "false" : checked;
}

namespace {

bool wants_text(const std::string& complaint) {
  return complaint.starts_with("No function matches") &&
         std::ranges::any_of(Names{"'length(", "'regexp_", "'~~", "'lower(", "'upper(", "'trim(", "'substr"},
                             [&](const std::string& function) { return contains(complaint, function); });
}

}  // namespace

Error explain_failure(const QueryError& failure, const Dataset& data, const std::vector<const Column*>& used) {
  const std::string said = failure.what();
  Message problem = problem_of(failure);
  if (!data.source().show_values) problem.drop_cells();
  if (!data.source().computes_here())
    return error_about_cells(
        {}, problem, "--explain shows the SQL; to use DuckDB instead, " + data.source().advice("compute", "local"));
  if (const Names quoted = split(said, '"'); said.starts_with("Referenced column") && quoted.size() >= 3) {
    try {
      (void)data.column(quoted[1]);
    } catch (const Error& missing) {
      return missing;
    }
  }
  for (const Column* column : used) {
    const bool clash = contains(said, "VARCHAR") || contains(said, "convert string");
    if (clash && column->kind() == Kind::text && column->guess.leaning == Kind::number)
      return data.wrong_kind(*column, "numeric");
    const bool is_guessed =
        column->stored_type.empty() && (column->kind() == Kind::number || column->kind() == Kind::time);
    if (used.size() == 1 && is_guessed && wants_text(said)) return data.wrong_kind(*column, "text");
  }
  if (said.starts_with("Referenced table"))
    return {{}, "the SQL failed: " + said, "a condition sees one row, and no other step or table"};
  if (contains(said, "More than one row")) return {{}, "the query must give one row"};
  if (contains(said, "Subquery returns")) return {{}, "the query must give one column"};
  if (failure.is_out_of_memory()) return {{}, "it needs more memory than there is", "raise --memory-limit"};
  return error_about_cells({}, "the SQL failed: " + problem);
}

}  // namespace tidemark
