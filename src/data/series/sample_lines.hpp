#pragma once

#include "data/files/plain_file.hpp"
#include "data/series/series_sample.hpp"

namespace tidemark {

// Files with a sample on each line: Prometheus's text exposition format, and Graphite's plain text. A line that is
// both means the same in both, so nothing needs to tell the two kinds of file apart.

[[nodiscard]] bool has_sample_lines(const PlainFile& file);
/// Throws Error, with the line, for anything but comments and samples.
void read_sample_lines(const PlainFile& file, const TakeSample& take);

}  // namespace tidemark
