#pragma once

#include <optional>

#include "history/store/store.hpp"

namespace tidemark {

/// One `{analyzer, metric}` entry of a Deequ file, in our terms.
struct DeequEntry {
  Metric metric;
  StoredPoint point;
};

/// Nothing for an analyzer or a shape that we do not know.
[[nodiscard]] std::optional<DeequEntry> decode_deequ(const Node& entry, Timestamp time);

/// Nothing for what Deequ could not read back as the same metric.
[[nodiscard]] std::optional<Node> encode_deequ(const Metric& metric, const StoredPoint& point);

}  // namespace tidemark
