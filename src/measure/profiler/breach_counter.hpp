#pragma once

#include "logic/watch/past/breach.hpp"
#include "measure/profiler/table_scope.hpp"

namespace tidemark {

// Each takes one scan of each table that it is given, and throws Error.

/// Nothing if the table has no key.
[[nodiscard]] std::optional<Breach> count_taken_keys(Dataset& data, const TableScope& scope);

/// The rules between a table and the parent that its `column` refers to. Totals are searched for on the first night and
/// on each seventh, and otherwise are those that the night `before` had.
[[nodiscard]] Breaches count_link(Dataset& data, const TableScope& scope, const std::string& column, Dataset& parent,
                                  const Breaches& before);

/// SQL that holds for the rows which break the rule, and is empty where no row does. `parent` has that `key`, and is
/// null for a rule that has none.
[[nodiscard]] std::string offending_rows(Dataset& data, const Breach& breach, Dataset* parent, const std::string& key);

}  // namespace tidemark
