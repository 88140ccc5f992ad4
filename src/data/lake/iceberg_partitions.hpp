#pragma once

#include <vector>

#include "base/node.hpp"
#include "data/lake/snapshot.hpp"

namespace tidemark {

/// Gives the file the values of the columns that the table is partitioned by as they are. A file need not hold those
/// itself. `values` are the manifest's, in the order of the `spec`'s fields.
void add_partition_values(LakeFile& file, const Node& spec, const Node& values, const std::vector<LakeColumn>& columns);

}  // namespace tidemark
