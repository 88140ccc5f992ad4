#pragma once

#include "config/suite/suite.hpp"

namespace tidemark {

/// What the leaf is allowed to say, but cannot mean. `setting` is where it was read from.
[[nodiscard]] std::vector<Error> doubts_about(const Leaf& leaf, const Setting& setting, const Suite& suite,
                                              bool measures);

}  // namespace tidemark
