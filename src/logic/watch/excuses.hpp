#pragma once

#include "logic/watch/lessons.hpp"
#include "logic/watch/signal.hpp"

// What the calendar, or the feed's own record, explains.
namespace tidemark {

/// On a holiday little or nothing may come, and what comes may be unlike other days'. Its cells must be sound.
[[nodiscard]] bool is_explained_by_a_holiday(const Signal& signal, const When& tonight);

/// Whether the signal was off like that at this point of the last month, or of the last two if that is not its turn.
[[nodiscard]] bool comes_each_month(const Signal& signal, const When& tonight, const Lessons& lessons);

/// Whether it is a missing or unchanged delivery, as on this weekday in each of the last weeks, and not on the others.
[[nodiscard]] bool is_new_day_of_rest(const Signal& signal, const When& tonight, const Lessons& lessons);

/// The nights on which earlier shifts like it began, if enough of them have come and gone by themselves to be a part of
/// the feed's life. None if anyone has called one a fault.
[[nodiscard]] std::vector<Timestamp> earlier_spells(const Signal& signal, const Lessons& lessons,
                                                    const WatchMarks& marks);

}  // namespace tidemark
