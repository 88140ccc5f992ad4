#include <algorithm>

#include "config/draft/keys.hpp"
#include "config/draft/warehouse/surveyed_table.hpp"

namespace tidemark {
namespace {

/// One double load, long ago, must not hide the key.
constexpr double k_least_distinct = 0.97;
/// A key of several columns is among so many of the first.
constexpr std::size_t k_leading_columns = 4;
// Fewer rows are all different by chance.
constexpr double k_rows_to_tell_a_list = 5;
constexpr double k_rows_to_tell_a_pair = 20;
constexpr std::size_t k_most_keys_tried = 8;

using ColumnSet = std::vector<const SurveyedColumn*>;

bool is_unique_in_sample(const ColumnSet& columns) {
  std::set<Names> seen;
  const std::size_t rows = columns[0]->sample.size();
  for (std::size_t row = 0; row < rows; ++row) {
    Names cells;
    for (const SurveyedColumn* column : columns) cells.push_back(column->sample[row].value_or(""));
    seen.insert(std::move(cells));
  }
  return static_cast<double>(seen.size()) >= k_least_distinct * static_cast<double>(rows);
}

/// A later column may well be unique by chance, as an amount in cents is.
bool may_be_key_alone(const SurveyedColumn& column, const TableSurvey& table) {
  const bool counts_rows = column.is_whole && column.most - column.least + 1 == table.rows;
  const bool is_telling =
      table.rows >= (column.kind == Kind::text || counts_rows ? k_rows_to_tell_a_list : k_rows_to_tell_a_pair);
  return column.may_identify() &&
         (is_named_like_key(column.name) || (is_telling && (&column == table.columns.data() || counts_rows)));
}

/// The likeliest first.
std::vector<ColumnSet> possible_keys(const TableSurvey& table) {
  std::vector<ColumnSet> keys;
  ColumnSet leading;
  for (const SurveyedColumn& column : table.columns) {
    if (column.filled < table.rows) continue;
    if (may_be_key_alone(column, table)) keys.push_back({&column});
    const bool is_leading = static_cast<std::size_t>(&column - table.columns.data()) < k_leading_columns;
    if (is_leading && (column.may_identify() || !column.days.empty()) && table.rows >= k_rows_to_tell_a_pair)
      leading.push_back(&column);
  }
  for (auto last = leading.begin(); last != leading.end(); ++last) {
    if (last != leading.begin() || !(*last)->days.empty()) keys.emplace_back(leading.begin(), last + 1);
  }
  return keys;
}

}  // namespace

void find_row_keys(SurveyedTable& table, Dataset& data) {
  const TableSurvey& survey = table.survey;
  table.has_declared_key = !table.facts.key.empty();
  std::vector<ColumnSet> tried = table.has_declared_key ? std::vector<ColumnSet>{} : possible_keys(survey);
  std::erase_if(tried, [](const ColumnSet& columns) { return !is_unique_in_sample(columns); });
  const std::size_t keys = tried.size();
  for (const SurveyedColumn& column : survey.columns) {
    if (column.kind == Kind::text && column.may_identify() && column.filled == survey.rows &&
        is_unique_in_sample({&column}))
      tried.push_back({&column});
  }
  tried.resize(survey.rows > 0 ? std::min(tried.size(), k_most_keys_tried) : 0);

  std::vector<Names> names;
  for (const ColumnSet& columns : tried)
    std::ranges::transform(columns, std::back_inserter(names.emplace_back()), &SurveyedColumn::name);
  const std::vector<double> distinct = count_distinct(data, names);
  double best = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (distinct[i] < k_least_distinct * survey.rows) continue;
    // A longer key is taken only if it tells more rows apart.
    if (i < keys && distinct[i] > best) std::tie(table.facts.key, best) = std::pair{names[i], distinct[i]};
    if (i >= keys && distinct[i] == survey.rows) table.unique_columns.push_back(names[i][0]);
  }
  const SurveyedColumn* key = table.facts.key.size() == 1 ? survey.column(table.facts.key[0]) : nullptr;
  if (key != nullptr && key->may_identify() && !is_one_of(key->name, table.unique_columns))
    table.unique_columns.push_back(key->name);
}

}  // namespace tidemark
