#pragma once

#include "verify/scene.hpp"

namespace tidemark {

/// Holds each of the subject's candidates against a test that is not a join.
[[nodiscard]] Timeline judge_subject(const Scene& scene, const Test& test, const Subject& subject);

}  // namespace tidemark
