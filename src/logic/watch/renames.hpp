#pragma once

#include "logic/watch/lessons.hpp"

namespace tidemark {

/// Where it was accepted that one column went and a like one came, gives the nights before that the new name. `nights`
/// are oldest first.
void follow_renames(std::span<WatchedNight* const> nights, const WatchMarks& marks);

}  // namespace tidemark
