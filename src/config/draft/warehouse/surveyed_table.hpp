#pragma once

#include <functional>

#include "logic/incident/lineage.hpp"
#include "logic/model/table_facts.hpp"
#include "measure/profiler/table_survey.hpp"

namespace tidemark {

/// One of a source's tables, while `init` finds out what it is like. The data decides, and names only break ties.
struct SurveyedTable {
  std::string name{};
  Source source{};
  TableSurvey survey{};
  TableFacts facts{};  ///< At first, what the catalog declares.
  bool has_declared_key = false;
  Names unique_columns{};  ///< Those that other tables may refer to.

  /// Its key, if that is one column of numbers with few gaps. Else null.
  [[nodiscard]] const SurveyedColumn* serial_key() const;
  [[nodiscard]] bool is_in_key(const std::string& column) const { return is_one_of(column, facts.key); }
};
using SurveyedTables = std::vector<SurveyedTable>;

/// Whether one of the name's words, which are parted by signs or by capitals, begins with one of `stems`.
[[nodiscard]] bool has_word(const std::string& name, const Names& stems);
/// As dbt's users and others call what they build from other tables.
[[nodiscard]] bool is_named_as_derived(const std::string& table);

// The steps of a survey, in order. Each is in a file of its name.

/// Fills in the key and the unique columns. Throws Error.
void find_row_keys(SurveyedTable& table, Dataset& data);

/// Fills in the time columns and the updated ones. `wanted` is taken wherever a table has it, and `today` is as a
/// survey counts days.
void find_time_columns(SurveyedTables& tables, const std::string& wanted, std::int64_t today);

/// For each table by its place, those that have the same totals or, day by day, totals that go with its own.
using Echoes = std::vector<std::set<std::size_t>>;
[[nodiscard]] Echoes find_echoes(const SurveyedTables& tables);

/// As `labels_found`, of a table that is opened for it.
using LabelSearch =
    std::function<std::set<std::string>(const SurveyedTable&, const std::string& column, const std::set<std::string>&)>;
/// `stated` is what is known of the lineage beforehand.
void find_references(SurveyedTables& tables, const Echoes& echoes, const Lineage& stated, const LabelSearch& search);

/// Fills in what each table is built from.
void find_inputs(SurveyedTables& tables, const Echoes& echoes);

}  // namespace tidemark
