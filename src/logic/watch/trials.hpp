#pragma once

#include "logic/watch/lessons.hpp"
#include "logic/watch/signal.hpp"

namespace tidemark {

/// The shifts among tonight's signals that have lasted long enough to be the new normal, if their nights agree. Each
/// set supposes another first night for them: that on which the shift began, and then the latest that would do.
[[nodiscard]] std::vector<Trials> shifts_to_try(const std::vector<Signal>& out, const Lessons& lessons,
                                                const WatchMarks& marks);

/// How far the signal was off on the last night, if that fault may not settle: a defect that has lasted, or a shift
/// that waits for an answer. Otherwise 0. A forecast grows vaguer with each night that it cannot learn from, and a
/// small night proves little, but neither is a repair.
[[nodiscard]] double held_move(const Signal& signal, const Lessons& lessons, const WatchMarks& marks, bool settles);

}  // namespace tidemark
