#pragma once

#include <functional>
#include <span>

#include "logic/watch/lessons.hpp"
#include "logic/watch/signal.hpp"

namespace tidemark {

/// What every signal may look at.
struct WatchContext {
  const When& tonight;
  const Profile& profile;
  const Lessons& lessons;
  const Zone& zone;
  const std::function<bool(const std::string&)>& watches;  ///< Whether a column of this name is to be judged.
  SignalSheet& sheet;
  bool may_stand_still = false;
};

/// One column on one night.
struct ColumnNight {
  const When* when;
  const TableProfile* table;
  const ColumnProfile* column;
};

/// Its rows, and then its columns. `segment` is empty for the whole table.
void judge_table(const WatchContext& context, const Tags& segment);
/// `past` is what may be learnt from, oldest first.
void judge_column(const WatchContext& context, const Topic& topic, const ColumnNight& tonight,
                  std::span<const ColumnNight> past);
void judge_keys(const WatchContext& context);

}  // namespace tidemark
