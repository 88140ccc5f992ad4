#pragma once

#include "base/node.hpp"
#include "data/series/series_sample.hpp"

namespace tidemark {

/// Whether it is what /api/v1/query or /api/v1/query_range returns.
[[nodiscard]] bool is_prometheus_answer(const Node& document);
/// Throws Error, also for an answer that tells of one.
void read_prometheus_answer(const Node& document, const ResultSink& sink);

}  // namespace tidemark
