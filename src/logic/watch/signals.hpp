#pragma once

#include "logic/watch/habits.hpp"
#include "logic/watch/signal.hpp"

namespace tidemark {

/// What every signal may look at.
struct WatchContext {
  const DatedNight& night;
  const When& tonight;  ///< Its place, as `profile` is its profile.
  const Profile& profile;
  const Lessons& lessons;
  const TableHabits& habits;
  const Zone& zone;
  Duration step;                                           ///< As Schedule has it.
  const std::function<bool(const std::string&)>& watches;  ///< Whether a column of this name is to be judged.
  SignalSheet& sheet;
  bool is_one_of_many = false;  ///< Among many tables, some never change, and some have no rows.
};

/// One column on one night.
struct ColumnNight {
  const When* when = nullptr;
  const TableProfile* table = nullptr;
  const ColumnProfile* column = nullptr;
  // Where the table is only added to: those of the night just before.
  const TableProfile* table_before = nullptr;
  const ColumnProfile* column_before = nullptr;

  /// Whether the rows of that night's sample are in this one, so that the two differ by the rows that were added. They
  /// are not once the sample was thinned, or a change to all the rows has made it another.
  [[nodiscard]] bool extends_sample_before() const {
    if (column_before == nullptr || table->sampled < table_before->sampled) return false;
    const std::optional<Share> changed = changed_rows(*table_before, *table);
    return table->sampled == table->rows || !changed || 2 * changed->count < changed->of;
  }
};

/// Null where the night lacks the segment, which is empty for the whole table.
[[nodiscard]] const TableProfile* table_of(const Profile& profile, const Tags& segment);

/// How many rows the table or the segment has, and which. True if they are last night's again, usual or not.
bool judge_rows(const WatchContext& context, const Tags& segment);
/// Which columns it has, and each of them.
void judge_columns(const WatchContext& context, const Tags& segment);
void judge_missing_columns(const WatchContext& context);
/// `past` is what may be learnt from, oldest first.
void judge_column(const WatchContext& context, const Topic& topic, const ColumnNight& tonight,
                  std::span<const ColumnNight> past);
void judge_keys(const WatchContext& context);

}  // namespace tidemark
