#pragma once

#include "base/node.hpp"
#include "data/lake/snapshot.hpp"

namespace tidemark {

/// Reads the bounds of one column from the entries of manifests.
class IcebergBounds {
 public:
  /// `column` may be empty, or none of the table's. There are then no bounds.
  IcebergBounds(const Node& metadata, const std::vector<LakeColumn>& columns, const std::string& column);

  /// Those of a manifest that `of` needs.
  [[nodiscard]] Names fields() const;
  [[nodiscard]] std::optional<LakeBounds> of(const Node& data_file) const;

 private:
  [[nodiscard]] const Node& own_entry(const Node& by_field_id) const;
  [[nodiscard]] std::optional<std::string> decode(const Node& bytes) const;

  std::optional<LakeColumn> column_;
};

}  // namespace tidemark
