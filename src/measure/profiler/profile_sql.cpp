#include "measure/profiler/profile_sql.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "data/database/sql.hpp"
#include "measure/analyzer/planner.hpp"
#include "measure/profiler/cell_sql.hpp"

namespace tidemark {
namespace {

constexpr const char* k_hash_column = "\"tidemark:hash\"";

Names labels_of(const std::vector<const Column*>& columns) {
  Names labels;
  for (const Column* column : columns) labels.push_back("coalesce(" + column->label() + ", '')");
  return labels;
}

/// As `sample_cells`, with no array.
std::string cells_by_place(const Names& cells, const std::string& group, const std::string& from) {
  Names named;
  Names places;
  std::string cell = "CASE place";
  for (const std::string& sql : cells) {
    const std::size_t place = named.size() + 1;
    named.push_back(fmt::format("{} AS c{}", sql, place));
    places.push_back(fmt::format("SELECT {} AS place", place));
    cell += fmt::format(" WHEN {0} THEN c{0}", place);
  }
  return fmt::format(
      "SELECT part, place, cell, count(*) FROM (SELECT part, place, {} END AS cell FROM (SELECT {} AS part, {} {}) AS "
      "picked "
      "CROSS JOIN ({}) AS places) AS cells WHERE cell IS NOT NULL GROUP BY 1, 2, 3 ORDER BY 1",
      cell, group, join(named, ", "), from, join(places, " UNION ALL "));
}

/// "1, 2, 3", for GROUP BY.
std::string first_places(std::size_t count) {
  Names places;
  while (places.size() < count) places.push_back(std::to_string(places.size() + 1));
  return join(places, ", ");
}

}  // namespace

ProfileSql::ProfileSql(Dataset& data, std::vector<const Column*> columns, std::vector<const Column*> by,
                       const std::optional<Slicing>& slicing, Usage& usage, std::vector<const Column*> unwatched)
    : data_{data}, columns_{std::move(columns)}, by_{std::move(by)}, unwatched_{std::move(unwatched)} {
  std::ranges::copy_if(columns_, std::back_inserter(sampled_),
                       [](const Column* column) { return column->kind() != Kind::other; });
  if (!slicing) return;
  const SlicingSql sql = render_slicing(data, *slicing, usage);
  period_ = fmt::format("CAST(coalesce({}, {}) AS BIGINT)", sql.period, to_millis(k_no_time));
  in_range_ = sql.in_range;
  has_time_ = "(" + sql.period + ") IS NOT NULL";
}

std::string ProfileSql::row_hash() const {
  std::vector<const Column*> all = columns_;
  all.insert(all.end(), unwatched_.begin(), unwatched_.end());
  return hash_of(data_, all);
}

std::string ProfileSql::group_label() const {
  Names parts = labels_of(by_);
  parts.insert(parts.begin(), "CAST(" + period_ + " AS VARCHAR)");
  return join(parts, " || chr(31) || ");
}

std::string ProfileSql::from(const std::string& condition) const {
  Names conditions{in_range_, condition};
  std::erase(conditions, "");
  return fmt::format("FROM {} AS source{}{}", data_.rows(), conditions.empty() ? "" : " WHERE ",
                     join(conditions, " AND "));
}

std::string ProfileSql::sampled(const SampleRates& rates) const {
  if (rates.empty()) return from();
  std::map<std::int64_t, Names> groups;
  for (const auto& [label, rate] : rates) groups[rate].push_back(label);
  std::string rate = std::to_string(groups.begin()->first);
  if (is_grouped()) {
    rate = "CASE";
    for (const auto& [each, labels] : groups)
      rate += fmt::format(" WHEN {} IN ({}) THEN {}", group_label(), sql_texts(labels), each);
    rate += " ELSE 1 END";
  }
  // By the row's content, so that it is the same on every run and in any order, and keeps a row with its repeats.
  return from(sql_remainder(row_hash(), rate) + " = 0");
}

std::string ProfileSql::totals(const Names& audit, std::size_t most_groups) const {
  Names selected{group_label(), sql_double(period_)};
  std::ranges::move(labels_of(by_), std::back_inserter(selected));
  const std::string grouping = is_grouped() ? " GROUP BY " + first_places(selected.size()) : "";
  selected.push_back(sql_double("count(*)"));
  selected.push_back(
      sql_double("sum(abs(" + sql_remainder(k_hash_column, std::to_string(k_fingerprint_modulus)) + "))"));
  for (const Column* column : columns_) selected.push_back(sql_double("count(" + column->cell() + ")"));
  for (const std::string& aggregate : audit) selected.push_back(sql_double(aggregate));
  return fmt::format("SELECT {} FROM (SELECT *, {} AS {} {}) AS source{} LIMIT {}", join(selected, ", "),
                     hash_of(data_, columns_), k_hash_column, from(), grouping, most_groups);
}

std::string ProfileSql::tapped_sample(const std::string& sieve, const std::string& tap) const {
  Names arguments{unwatched_.empty() ? k_hash_column : row_hash()};
  for (const Column* column : sampled_) arguments.push_back(text_of_cell(data_, *column));
  const std::string tapped =
      fmt::format("CASE WHEN {}({}) THEN {}({}) END", sieve, arguments[0], tap, join(arguments, ", "));
  return has_time_.empty() ? "count(" + tapped + ")"
                           : fmt::format("count(CASE WHEN {} THEN {} END)", has_time_, tapped);
}

std::string ProfileSql::sample_rows(const SampleRates& rates) const {
  Names selected{group_label(), row_hash()};
  for (const Column* column : sampled_) selected.push_back(text_of_cell(data_, *column));
  // Sorting also packs a thin sample, whose nearly empty chunks would otherwise fill DuckDB's buffers.
  return fmt::format("SELECT {} {}{}", join(selected, ", "), sampled(rates), sorts(rates) ? " ORDER BY 1, 2" : "");
}

std::string ProfileSql::sample_cells(const SampleRates& rates) const {
  Names cells;
  for (const Column* column : sampled_) cells.push_back(text_of_cell(data_, *column));
  if (!data_.dialect().unnests) return cells_by_place(cells, group_label(), sampled(rates));
  return fmt::format(
      "SELECT part, place, cell, count(*) FROM (SELECT {} AS part, {} AS cells {}) AS picked "
      "CROSS JOIN UNNEST(cells) WITH ORDINALITY AS unnested(cell, place) WHERE cell IS NOT NULL GROUP BY 1, 2, 3 ORDER "
      "BY 1",
      group_label(), sql_array(cells, data_.dialect()), sampled(rates));
}

std::string ProfileSql::sample_repeats(const SampleRates& rates) const {
  return fmt::format(
      "SELECT part, {}, {}, {} FROM (SELECT {} AS part, {} AS hashed, count(*) AS n {} GROUP BY 1, 2) AS counts GROUP "
      "BY 1",
      sql_double("sum(n)"), sql_double("count(*)"), sql_double("sum(mod(n, 2))"), group_label(), row_hash(),
      sampled(rates));
}

std::string ProfileSql::key_counts(const std::vector<const Column*>& key) const {
  return fmt::format(
      "SELECT part, {}, {} FROM (SELECT {} AS part, {} AS label, count(*) AS n {} GROUP BY 1, 2) AS counts GROUP BY 1",
      sql_double("count(*)"), sql_double("count(CASE WHEN n > 1 THEN 1 END)"), group_label(),
      join(labels_of(key), " || chr(31) || "), from());
}

std::string ProfileSql::key_rows(const std::vector<const Column*>& key, const std::vector<const Column*>& numbers,
                                 const Names& groups) const {
  Names selected = labels_of(key);
  selected.insert(selected.begin(), group_label());
  const std::string grouping = first_places(selected.size());
  selected.push_back(sql_double("count(*)"));
  for (const Column* column : numbers) selected.push_back("max(" + text_of_cell(data_, *column) + ")");
  return fmt::format("SELECT {} {} GROUP BY {}", join(selected, ", "),
                     from(fmt::format("{} IN ({})", group_label(), sql_texts(groups))), grouping);
}

}  // namespace tidemark
