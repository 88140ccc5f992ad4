#pragma once

#include "logic/watch/signals.hpp"

namespace tidemark {

/// A rule that a watch holds rows to.
struct StandingRule {
  LearntRule rule{};
  std::size_t nights = 0;
  double usual_share = 0;  ///< Of the rows that break it.
};

/// Of the newest night's.
[[nodiscard]] std::vector<StandingRule> standing_rules(const Lessons& lessons);

/// "every row", or "all but 1% of the rows".
[[nodiscard]] std::string kept_in_words(double broken_share);

void judge_rules(const WatchContext& context);
/// Tonight's rules that a sound night has refuted, and tonight does again.
[[nodiscard]] std::vector<TextId> retired_rules(const Profile& tonight, const Lessons& lessons);
/// A rule that begins to be broken by a shift is a part of that shift. The other signals have their natures.
void put_rules_down_to_shifts(std::vector<Signal>& out, const Lessons& lessons);

}  // namespace tidemark
