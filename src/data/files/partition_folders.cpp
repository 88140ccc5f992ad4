#include "data/files/partition_folders.hpp"

#include "base/files.hpp"
#include "data/storage/http.hpp"

namespace tidemark {

std::vector<PartitionFolder> partitions_of(const std::string& file) {
  std::vector<PartitionFolder> found;
  if (!contains(file, "=")) return found;
  for (const std::string& folder : split(folder_of(file), '/')) {
    const std::size_t equals = folder.find('=');
    if (equals == 0 || equals == std::string::npos) continue;
    const std::string value = folder.substr(equals + 1);
    found.push_back({percent_decoded(folder.substr(0, equals)), value.empty() || value == k_null_partition
                                                                    ? std::nullopt
                                                                    : std::optional{percent_decoded(value)}});
  }
  return found;
}

std::optional<std::string> partition_value_of(const std::string& file, const std::string& column) {
  std::optional<std::string> value;
  for (const PartitionFolder& folder : partitions_of(file)) {
    if (lower(folder.column) == lower(column)) value = folder.value;
  }
  return value;
}

}  // namespace tidemark
