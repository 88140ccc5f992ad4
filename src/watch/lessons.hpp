#pragma once

#include <map>
#include <optional>
#include <span>

#include "watch/profile.hpp"
#include "watch/surprise.hpp"

namespace tidemark {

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
  [[nodiscard]] std::vector<const DatedNight*> about(const Topic& topic) const;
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
