#include <algorithm>

#include "config/draft/warehouse/surveyed_table.hpp"

namespace tidemark {
namespace {

/// A table with at most this share of another's rows, and with its totals, sums it up.
constexpr double k_clearly_smaller = 0.8;

bool refers_to(const SurveyedTable& child, const SurveyedTable& parent) {
  return std::ranges::any_of(child.facts.references,
                             [&](const auto& reference) { return reference.second.table == parent.name; });
}

/// Rows that were given numbers of their own were written one by one, as payments are, whatever they add up to.
bool has_own_ids(const SurveyedTable& table) {
  const bool has_own_key = table.facts.key.size() == 1 && table.facts.parent_of(table.facts.key[0]) == nullptr &&
                           is_one_of(table.facts.key[0], table.unique_columns);
  return has_own_key && (table.serial_key() != nullptr || !table.facts.time_column.empty());
}

/// It has a row for each of the parent's, and much the same columns.
bool is_copy_of(const SurveyedTable& table, const SurveyedTable& parent) {
  const ParentKey* key = table.facts.key.size() == 1 ? table.facts.parent_of(table.facts.key[0]) : nullptr;
  const auto shared = std::ranges::count_if(
      parent.survey.columns, [&](const SurveyedColumn& column) { return table.survey.column(column.name) != nullptr; });
  return key != nullptr && key->table == parent.name &&
         (is_named_as_derived(table.name) || (shared >= 3 && 2 * shared >= std::ssize(parent.survey.columns)));
}

}  // namespace

void find_inputs(SurveyedTables& tables, const Echoes& echoes) {
  std::vector<bool> is_derived;
  for (std::size_t own = 0; own < tables.size(); ++own) {
    const SurveyedTable& table = tables[own];
    const auto sums_it_up = [&](std::size_t other) {
      return table.survey.rows <= k_clearly_smaller * tables[other].survey.rows && !refers_to(tables[other], table);
    };
    is_derived.push_back(
        (is_named_as_derived(table.name) && !echoes[own].empty()) ||
        (!has_own_ids(table) && std::ranges::any_of(echoes[own], sums_it_up)) ||
        std::ranges::any_of(tables, [&](const SurveyedTable& parent) { return is_copy_of(table, parent); }));
  }
  for (std::size_t own = 0; own < tables.size(); ++own) {
    SurveyedTable& table = tables[own];
    for (std::size_t other = 0; other < tables.size() && is_derived[own]; ++other) {
      const SurveyedTable& input = tables[other];
      const bool is_above = !is_derived[other] || table.survey.rows <= k_clearly_smaller * input.survey.rows;
      if (is_copy_of(table, input) || (echoes[own].contains(other) && is_above && !refers_to(input, table)))
        table.facts.built_from.push_back(input.name);
    }
  }
}

}  // namespace tidemark
