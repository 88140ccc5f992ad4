#pragma once

#include <set>
#include <vector>

#include "base/digest_key.hpp"
#include "base/node.hpp"
#include "logic/model/metric.hpp"

namespace tidemark {

// The values of `distribution` and `histogram` list cells, of which only some may be stored.

/// With a digest for each label that few rows share or that is private, and with rare numbers only roughly there.
/// The values of other metrics stay as they are.
[[nodiscard]] Node without_private_cells(const Metric& metric, Node table, const DigestKey& key, bool may_name_cells);

/// Distributions of several nights, in which each digest has its label back if another of them has that.
[[nodiscard]] std::vector<Node> with_known_labels(std::vector<Node> tables, const DigestKey& key);

/// The labels that may be stored.
[[nodiscard]] std::set<std::string> shared_labels(const Metric& metric, const Node& table);

}  // namespace tidemark
