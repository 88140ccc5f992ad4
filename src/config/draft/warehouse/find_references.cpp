#include <algorithm>
#include <cmath>

#include "config/draft/keys.hpp"
#include "config/draft/warehouse/surveyed_table.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_values_looked_up = 100;
/// Of those, so many are in the parent. A warehouse has its orphans.
constexpr double k_least_included = 0.95;
/// Any small number is some row's id. So where no name says so, the values reach about as far as the parent's keys do,
constexpr double k_reach_of_keys = 0.03;
/// and there are so many of those.
constexpr double k_fewest_keys = 8;
/// A table that has another's totals, and more of its rows for each key, sums it up and is no parent.
constexpr double k_most_rows_of_a_header = 10;

enum class Hint { none, same_name, names_table };

/// Such as "categor" of shop.dim_categories.
std::string stem_of(const std::string& table) {
  std::string stem = lower(table.substr(table.find_last_of("._ -") + 1));
  for (const std::string ending : {"ies", "ses", "xes", "hes", "s", "y"}) {
    if (stem.size() >= ending.size() + 3 && stem.ends_with(ending)) return stem.substr(0, stem.size() - ending.size());
  }
  return stem;
}

Hint hint_of(const SurveyedColumn& column, const SurveyedTable& parent, const std::string& key) {
  const std::string stem = stem_of(parent.name);
  // A number that is called `orders` is more often their count.
  const bool is_singular = stem_of(column.name) == stem && !lower(column.name).ends_with('s');
  const bool is_id = is_named_like_key(column.name) || has_word(column.name, {"ref", "fk"}) || is_singular ||
                     column.kind == Kind::text;
  if (is_id && stem.size() >= 3 && has_word(column.name, {stem})) return Hint::names_table;
  return lower(column.name) == lower(key) && !is_one_of(lower(key), {"id", "key", "code", "name", "no", "nr", "pk"})
             ? Hint::same_name
             : Hint::none;
}

/// From all over its sample.
std::set<std::string> some_values_of(const SurveyedColumn& column) {
  std::set<std::string> all;
  for (const std::optional<std::string>& cell : column.sample) {
    if (cell) all.insert(*cell);
  }
  std::size_t place = 0;
  std::erase_if(all, [&, step = all.size() / k_values_looked_up + 1](const std::string& /*value*/) {
    return place++ % step != 0;
  });
  return all;
}

bool spans_the_keys(const SurveyedColumn& column, const SurveyedColumn& key) {
  const double range = key.most - key.least;
  const bool is_far_from_0 = column.least > 1'000 && column.least > column.most - column.least;
  return key.filled >= k_fewest_keys && std::abs(key.most - column.most) <= k_reach_of_keys * range &&
         (is_far_from_0 || column.least - key.least <= range / 2);
}

/// A column that may refer to a key.
struct Tie {
  std::size_t child = 0;
  const SurveyedColumn* column = nullptr;
  const std::set<std::string>* values = nullptr;
  std::size_t parent = 0;
  const SurveyedColumn* key = nullptr;
  Hint hint = Hint::none;
};

class ReferenceFinder {
 public:
  ReferenceFinder(SurveyedTables& tables, const Echoes& echoes, const Lineage& stated)
      : tables_{tables}, echoes_{echoes}, stated_{stated} {}

  void try_key(std::size_t parent, const SurveyedColumn& key, const LabelSearch& search) {
    std::set<std::string> known;
    for (const std::optional<std::string>& cell : key.sample) known.insert(cell.value_or(""));
    if (known.empty()) return;
    std::vector<Tie> ties = ties_to(parent, key, known);
    std::set<std::string> wanted;
    for (const Tie& tie : ties) wanted.insert(tie.values->begin(), tie.values->end());
    if (!wanted.empty() && static_cast<double>(key.sample.size()) < key.filled)
      known = search(tables_[parent], key.name, wanted);
    for (const Tie& tie : ties) {
      const auto found =
          std::ranges::count_if(*tie.values, [&](const std::string& value) { return known.contains(value); });
      if (static_cast<double>(found) < k_least_included * static_cast<double>(tie.values->size())) continue;
      const auto [best, is_new] = best_.try_emplace(tie.column, tie);
      if (rank_of(tie) > rank_of(best->second)) best->second = tie;
    }
  }

  void conclude() {
    for (const auto& [column, tie] : best_)
      tables_[tie.child].facts.references[column->name] = {tables_[tie.parent].name, tie.key->name};
  }

 private:
  std::vector<Tie> ties_to(std::size_t parent, const SurveyedColumn& key, const std::set<std::string>& sampled_keys) {
    std::vector<Tie> ties;
    for (std::size_t child = 0; child < tables_.size(); ++child) {
      for (const SurveyedColumn& column : tables_[child].survey.columns) {
        if (child == parent || !column.may_identify() || tables_[child].facts.parent_of(column.name) != nullptr)
          continue;
        Tie tie{child, &column, nullptr, parent, &key, hint_of(column, tables_[parent], key.name)};
        if (!is_plausible(tie)) continue;
        const auto [values, is_new] = values_.try_emplace(&column);
        if (is_new) values->second = some_values_of(column);
        tie.values = &values->second;
        const bool are_in_range =
            key.is_whole || tie.hint != Hint::none ||
            (tie.values->lower_bound(*sampled_keys.begin()) != tie.values->upper_bound(*sampled_keys.rbegin()));
        if (tie.values->size() >= 2 && are_in_range) ties.push_back(tie);
      }
    }
    return ties;
  }

  [[nodiscard]] bool is_plausible(const Tie& tie) const {
    const SurveyedTable& child = tables_[tie.child];
    const SurveyedTable& parent = tables_[tie.parent];
    if (stated_.feeds(child.name, parent.name)) return false;
    const bool are_echoes = echoes_[tie.child].contains(tie.parent);
    if (tie.hint == Hint::none && (tie.column->kind != tie.key->kind || !parent.is_in_key(tie.key->name))) return false;
    if (are_echoes && child.survey.rows > k_most_rows_of_a_header * parent.survey.rows) return false;
    if (tie.hint == Hint::none && tie.key->is_whole && !spans_the_keys(*tie.column, *tie.key)) return false;
    if (!is_one_of(tie.column->name, child.unique_columns)) return true;
    // Each of two tables may count its rows from 1. And of two that share their keys, only one is the parent.
    const bool shares_keys =
        tie.hint != Hint::none || !tie.key->is_whole || (are_echoes && child.survey.rows == parent.survey.rows);
    const Tie back{tie.parent, tie.key, nullptr, tie.child, tie.column, hint_of(*tie.key, child, tie.column->name)};
    return shares_keys && rank_of(tie) > rank_of(back);
  }

  /// The higher, the likelier it is that the parent is where those keys come from.
  [[nodiscard]] std::tuple<bool, std::ptrdiff_t, bool, Hint, bool, std::ptrdiff_t, double, std::ptrdiff_t> rank_of(
      const Tie& tie) const {
    const SurveyedTable& parent = tables_[tie.parent];
    return {
        tie.hint != Hint::none,
        -static_cast<std::ptrdiff_t>(stated_.depth_of(parent.name)),
        !is_named_as_derived(parent.name),
        tie.hint,
        parent.has_declared_key,
        -std::ssize(echoes_[tie.parent]),
        tie.key->is_whole && tie.hint == Hint::none ? -std::abs(tie.key->most - tie.column->most) : parent.survey.rows,
        -std::ssize(parent.survey.columns)};
  }

  SurveyedTables& tables_;
  const Echoes& echoes_;
  const Lineage& stated_;
  std::map<const SurveyedColumn*, std::set<std::string>> values_;
  std::map<const SurveyedColumn*, Tie> best_;
};

}  // namespace

void find_references(SurveyedTables& tables, const Echoes& echoes, const Lineage& stated, const LabelSearch& search) {
  ReferenceFinder finder{tables, echoes, stated};
  for (std::size_t parent = 0; parent < tables.size(); ++parent) {
    for (const std::string& key : tables[parent].unique_columns)
      finder.try_key(parent, *tables[parent].survey.column(key), search);
  }
  finder.conclude();
}

}  // namespace tidemark
