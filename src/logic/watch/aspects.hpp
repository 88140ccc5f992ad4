#pragma once

#include "logic/watch/lessons.hpp"
#include "logic/watch/signal.hpp"

namespace tidemark {

/// Gives each of a night's signals its aspect, which for two columns that traded places depends on both.
void assign_aspects(std::vector<Signal>& out, const Profile& tonight, const Lessons& lessons);

}  // namespace tidemark
