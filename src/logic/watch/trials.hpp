#pragma once

#include "logic/watch/lessons.hpp"
#include "logic/watch/signal.hpp"

namespace tidemark {

/// The shifts among tonight's signals that have lasted long enough to be the new normal, if their nights agree. Each
/// set supposes another first night for them: that on which the shift began, and then the latest that would do.
[[nodiscard]] std::vector<Trials> shifts_to_try(const std::vector<Signal>& out, const Lessons& lessons,
                                                const WatchMarks& marks);

}  // namespace tidemark
