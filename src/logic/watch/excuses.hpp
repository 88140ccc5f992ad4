#pragma once

#include "logic/watch/lessons.hpp"
#include "logic/watch/signal.hpp"

// What the calendar explains.
namespace tidemark {

/// On a holiday little or nothing may come, and what comes may be unlike other days'. Its cells must be sound.
[[nodiscard]] bool is_explained_by_a_holiday(const Signal& signal, const When& tonight);

/// Whether the signal was off like that at this point of the last month, or of the last two if that is not its turn.
[[nodiscard]] bool comes_each_month(const Signal& signal, const When& tonight, const Lessons& lessons);

}  // namespace tidemark
