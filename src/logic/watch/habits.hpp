#pragma once

#include <set>

#include "logic/watch/lessons.hpp"

// What kind of table a watch has, and when it rests.
namespace tidemark {

/// What the past says of a state that would be a fault in most tables, such as standing still or having no rows.
enum class Precedent {
  none,      ///< It never was so on such a day.
  usual,     ///< It has been, for about as long.
  outlasted  ///< It has been, but never for nearly so long.
};

/// Whether it was in such a state on each of some nights, oldest first.
class StateRecord {
 public:
  void add(const When& when, bool was_so) { nights_.push_back({when.weekday, was_so}); }

  /// For a night in that state. `comes_by_chance` says that the state needs no precedent to be plausible.
  [[nodiscard]] Precedent precedent(const When& tonight, bool comes_by_chance = false) const;
  [[nodiscard]] std::size_t size() const { return nights_.size(); }
  [[nodiscard]] std::size_t count() const;
  /// The most nights in a row.
  [[nodiscard]] std::size_t longest() const;
  /// Those on which it mostly is so.
  [[nodiscard]] std::set<int> weekdays() const;
  /// On each of two or more such days.
  [[nodiscard]] bool is_always_so_on(int weekday) const;

 private:
  struct Night {
    int weekday;
    bool was_so;
  };
  [[nodiscard]] bool is_such_a_day(int weekday) const;

  std::vector<Night> nights_;
};

enum class TableKind {
  periodic,  ///< Each period brings rows of its own.
  snapshot,  ///< It lists the same things each night.
  growing,   ///< It is only added to.
  still      ///< It seldom changes.
};
[[nodiscard]] const char* table_kind_name(TableKind kind);

struct TableHabits {
  TableKind kind = TableKind::periodic;
  bool keeps_its_rows = false;     ///< Nearly all of one night's are there on the next, unchanged.
  bool changes_by_chance = false;  ///< So few rows come or change in a night that none may.
  StateRecord emptiness{};
  StateRecord stillness{};
  std::set<int> weekdays_without_file{};

  /// By the nights that its rows may be learnt from.
  [[nodiscard]] static TableHabits learn(const Lessons& lessons);
};

}  // namespace tidemark
