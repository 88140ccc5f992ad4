#pragma once

#include "base/text.hpp"
#include "data/files/plain_file.hpp"
#include "data/series/series_sample.hpp"

namespace tidemark {

/// Reads the JSON of Google Benchmark, JMH, hyperfine or pytest-benchmark, or an answer of Prometheus's query API.
/// Returns false, having taken nothing, if the file is none of these. Throws Error.
[[nodiscard]] bool read_json_results(const PlainFile& file, const TakeSample& take, Names& notices);

}  // namespace tidemark
