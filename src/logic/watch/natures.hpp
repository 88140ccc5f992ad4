#pragma once

#include "logic/watch/lessons.hpp"
#include "logic/watch/signal.hpp"

namespace tidemark {

/// Gives each of a night's signals its nature and its aspect, which for two columns that traded places depend on both.
void classify(std::vector<Signal>& out, const Profile& tonight, const Lessons& lessons);

}  // namespace tidemark
