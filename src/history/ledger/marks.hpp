#pragma once

#include <optional>

#include "history/ledger/history.hpp"
#include "logic/strategy/marks.hpp"

namespace tidemark {

struct Marked {
  SeriesKey series;
  Mark mark;
};

// Each returns the marks that it set or cleared. If there are none, nothing has changed.

/// `like` has the kind, the author and the note. Marks the points of the matching series within `at`, or else the
/// newest of each.
[[nodiscard]] std::vector<Marked> set_marks(Ledger& ledger, const Mark& like, const HistoryQuery& series,
                                            const std::optional<TimeRange>& at);
[[nodiscard]] std::vector<Marked> clear_marks(Ledger& ledger, const HistoryQuery& series, TimeRange at);

/// Those of a series that bear on what may be learnt.
[[nodiscard]] Marks marks_on(const Ledger& ledger, std::optional<SeriesId> series);

[[nodiscard]] bool is_retired(const Ledger& ledger, SeriesId series, Timestamp until);

}  // namespace tidemark
