#pragma once

#include "config/suite/suite.hpp"

namespace tidemark {

constexpr std::size_t k_default_examples = 3;

/// Reads one item of `checks`. `suite` has its other keys by now, and takes any warnings. Throws UsageError.
[[nodiscard]] Check parse_check(const Setting& setting, Suite& suite, bool measures, std::size_t default_examples);

/// Reads `examples`: a count, or a flag.
[[nodiscard]] std::size_t parse_examples(const Setting& setting, std::size_t fallback);

}  // namespace tidemark
