#pragma once

#include <map>
#include <set>

#include "logic/strategy/marks.hpp"
#include "logic/watch/past/ripening.hpp"
#include "logic/watch/profile.hpp"
#include "logic/watch/surprise.hpp"

namespace tidemark {

/// Keys are many, so fewer nights of them are read.
constexpr std::size_t k_key_nights_remembered = 28;

/// Tells which of the earlier nights are needed. Those are the last ones and, for a fault that has pushed its sound
/// nights out of them, some from before it. So a fault stays red for as long as it lasts.
class Recollection {
 public:
  struct Need {
    bool profile = false;
    bool keys = false;
  };
  [[nodiscard]] bool wants_more() const;
  /// Takes the faults of one night after another, the newest first.
  Need take(const std::map<Topic, Fault>& faults);

 private:
  std::size_t nights_ = 0;
  std::map<Topic, std::size_t> nights_at_fault_;
};

/// What people have said of a watch's nights.
struct WatchMarks {
  Marks of_all{};
  std::map<Topic, Marks> by_topic{};
  /// For the column of each acknowledged fault, or none for the rows, the nights on which it was.
  std::multimap<std::string, Timestamp> acknowledged{};
};

struct DatedNight {
  When when{};
  const WatchedNight* night = nullptr;
};

/// For each topic whose shift might have settled, the night on which it began.
using Trials = std::map<Topic, Timestamp>;

/// The earlier nights that tonight is judged by, and which of them may be learnt from.
class Lessons {
 public:
  /// `nights` are oldest first, and the marks are of any time. `previous` is the period just before, which for
  /// periods of hours is not among the `nights`.
  Lessons(std::vector<DatedNight> nights, const WatchedNight* previous, const WatchMarks& marks, Timestamp tonight);
  /// From now on they leave out what a night that was measured at another age cannot tell of tonight.
  void allow_for_ripening(const DatedNight& tonight) { ripening_ = {nights_, tonight}; }
  [[nodiscard]] const Ripening& ripening() const { return ripening_; }

  /// As they would be if those shifts had settled.
  [[nodiscard]] Lessons supposing(const Trials& trials) const;

  [[nodiscard]] const std::vector<DatedNight>& nights() const { return nights_; }
  [[nodiscard]] const WatchedNight* previous() const { return previous_; }

  /// Oldest first: those that were not excluded, and were either sound in the topic or have become its new normal.
  [[nodiscard]] std::vector<const DatedNight*> all_about(const Topic& topic) const;
  /// The last of those, by which it is judged.
  [[nodiscard]] std::vector<const DatedNight*> about(const Topic& topic) const;
  /// Oldest first: the topic's own, and those of the table's rows and columns, which may have taken it along.
  [[nodiscard]] std::vector<Break> breaks(const Topic& topic) const;

  /// Whether it is one of the last so many `nights`.
  [[nodiscard]] bool is_within(const DatedNight& night, std::size_t last) const;
  /// By a mark or as a holiday.
  [[nodiscard]] bool is_excluded(const DatedNight& night, const Topic& topic) const;
  /// Whether someone has taken what that night had of the topic for the new normal.
  [[nodiscard]] bool is_accepted_on(Timestamp night, const Topic& topic) const;
  [[nodiscard]] bool was_ever_accepted(const Topic& topic) const;

 private:
  /// A new normal, and the faults that it takes in.
  struct Turn {
    Break at;
    Timestamp through;
    bool takes_defects;
  };

  void add(const Topic& topic, const Turn& turn);
  void add_baselines(const Topic& topic, const Marks& marks);
  [[nodiscard]] std::vector<const Turn*> turns_of(const Topic& topic) const;

  std::vector<DatedNight> nights_;
  const WatchedNight* previous_;
  const WatchMarks* marks_;
  Timestamp tonight_;
  Ripening ripening_;
  std::vector<Turn> turns_of_all_;
  std::multimap<Topic, Turn> turns_;
  std::vector<bool> has_wrong_rows_;   // For each night. Its columns then say nothing of a sound one.
  std::map<Timestamp, Break> shared_;  // Those of the whole table's topics.
};

}  // namespace tidemark
