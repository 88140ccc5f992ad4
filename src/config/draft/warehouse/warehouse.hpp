#pragma once

#include "config/draft/warehouse/surveyed_table.hpp"
#include "data/place/table_set.hpp"

namespace tidemark {

/// What the tables of a source are like.
struct Warehouse {
  SurveyedTables tables{};
  std::map<std::string, Error> unreadable{};
};

/// `time_column` is taken for each table that has it, and `stated` is the lineage that dbt knows. Throws Error if the
/// tables cannot be listed.
[[nodiscard]] Warehouse survey_warehouse(Engine& engine, const TableSet& set, const std::string& time_column,
                                         const Lineage& stated, Timestamp now);

/// Such as "12,600 rows, added day by day and updated in place".
[[nodiscard]] std::string kind_in_words(const SurveyedTable& table);

}  // namespace tidemark
