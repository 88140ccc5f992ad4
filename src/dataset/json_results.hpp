#pragma once

#include "core/text.hpp"
#include "dataset/series_sample.hpp"
#include "source/plain_file.hpp"

namespace tidemark {

/// Reads the JSON of Google Benchmark, JMH, hyperfine or pytest-benchmark, or an answer of Prometheus's query API.
/// Returns false, having taken nothing, if the file is none of these. Throws Error.
[[nodiscard]] bool read_json_results(const PlainFile& file, const TakeSample& take, Names& notices);

}  // namespace tidemark
