#pragma once

#include "base/node.hpp"
#include "data/series/series_sample.hpp"

namespace tidemark {

// Each benchmark is a series for each of its measures, with its name in the tag `benchmark`. Where the tool lets the
// unit vary, that is a tag too, so that a change of the unit starts a new series and is no speed-up.
// Each reader throws Error for a document of another shape.

[[nodiscard]] bool is_google_benchmark(const Node& document);
void read_google_benchmark(const Node& document, const ResultSink& sink);

[[nodiscard]] bool is_jmh(const Node& document);
void read_jmh(const Node& document, const ResultSink& sink);

[[nodiscard]] bool is_hyperfine(const Node& document);
void read_hyperfine(const Node& document, const ResultSink& sink);

[[nodiscard]] bool is_pytest_benchmark(const Node& document);
void read_pytest_benchmark(const Node& document, const ResultSink& sink);

}  // namespace tidemark
