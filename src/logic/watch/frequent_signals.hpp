#pragma once

#include "logic/watch/column_judge.hpp"

namespace tidemark {

/// One of the lists that a profile keeps of a column.
struct FrequentList {
  SignalKind newcomer;                                              ///< The signal of an entry that was never listed,
  SignalKind usual;                                                 ///< and that of one that always is.
  const std::vector<Frequent>* (*of)(const ColumnProfile& column);  ///< Null where a night has no such list.
  Message (*words)(const ColumnProfile& tonight, const Frequent& entry);
};

/// Whether an entry that was never listed has taken over, and whether a usual one has dwindled.
void judge_frequent(const ColumnJudge& judge, const FrequentList& list);

[[nodiscard]] Message value_words(const ColumnProfile& tonight, const Frequent& value);
[[nodiscard]] Message shape_words(const ColumnProfile& tonight, const Frequent& shape);

}  // namespace tidemark
