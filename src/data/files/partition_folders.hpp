#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace tidemark {

constexpr const char* k_null_partition = "__HIVE_DEFAULT_PARTITION__";

/// A folder such as country=DE.
struct PartitionFolder {
  std::string column;
  std::optional<std::string> value;  ///< Decoded. Nothing for the null partition.
};

/// Those that the file lies in, from the top.
[[nodiscard]] std::vector<PartitionFolder> partitions_of(const std::string& file);
/// Its value in the lowest folder of that column, whose letter case does not matter.
[[nodiscard]] std::optional<std::string> partition_value_of(const std::string& file, const std::string& column);

}  // namespace tidemark
