#pragma once

#include "base/node.hpp"
#include "base/setting.hpp"
#include "logic/model/table_facts.hpp"

namespace tidemark {

/// Reads one entry of `per_table`. Throws UsageError.
[[nodiscard]] TableFacts parse_table_facts(const Setting& entry);

/// As it is read, without what is empty.
[[nodiscard]] Node table_facts_node(const TableFacts& facts);

}  // namespace tidemark
