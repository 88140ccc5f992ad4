#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "logic/watch/profile.hpp"
#include "logic/watch/surprise.hpp"

namespace tidemark {

/// Thirteen of each weekday.
constexpr std::size_t k_nights_remembered = 91;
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
  Need take(const std::set<Topic>& faults);

 private:
  std::size_t nights_ = 0;
  std::map<Topic, std::size_t> nights_at_fault_;
};

/// What a user has said of a night.
struct WatchMark {
  enum class Effect { excludes, restarts };
  Effect effect = Effect::excludes;
  Timestamp time{};
  std::optional<Topic> topic{};  ///< Nothing for all.
};

struct DatedNight {
  When when{};
  const WatchedNight* night = nullptr;
};

/// The earlier nights that tonight is judged by, and which of them may be learnt from.
class Lessons {
 public:
  /// `nights` are oldest first, and the marks are of any time. `previous` is the period just before, which for
  /// periods of hours is not among the `nights`.
  Lessons(std::vector<DatedNight> nights, const WatchedNight* previous, std::span<const WatchMark> marks,
          Timestamp tonight);

  [[nodiscard]] const std::vector<DatedNight>& nights() const { return nights_; }
  [[nodiscard]] const WatchedNight* previous() const { return previous_; }
  /// Oldest first: those since the topic's baseline that were neither excluded nor at fault in it.
  [[nodiscard]] std::vector<const DatedNight*> all_about(const Topic& topic) const;
  /// The last of those, by which it is judged.
  [[nodiscard]] std::vector<const DatedNight*> about(const Topic& topic) const;
  /// Whether it is one of the last so many `nights`.
  [[nodiscard]] bool is_within(const DatedNight& night, std::size_t last) const;
  /// The nights that `about` would give but for the topic's own baseline, and that lie before it.
  [[nodiscard]] std::vector<const DatedNight*> superseded(const Topic& topic) const;
  [[nodiscard]] bool has_baseline(const Topic& topic) const { return own_baseline(topic).has_value(); }

 private:
  [[nodiscard]] std::optional<Timestamp> own_baseline(const Topic& topic) const;
  /// Counts only the baselines before `end`, as it does the nights.
  [[nodiscard]] std::vector<const DatedNight*> about(const Topic& topic, Timestamp end) const;

  std::vector<DatedNight> nights_;
  const WatchedNight* previous_;
  std::map<std::optional<Topic>, std::vector<WatchMark>> marks_;
};

}  // namespace tidemark
