#include "logic/watch/rule_signals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tidemark {
namespace {

/// Had it been a coincidence, so many rows would have broken a rule before it is judged by,
constexpr double k_least_evidence = 30;
/// and so many before breaking it is a defect. Until then it is a shift, which a coincidence does not outlive.
constexpr double k_firm_evidence = 1'000;
/// Where a rule was broken on more of the nights, it only nearly holds.
constexpr double k_seldom = 0.25;
/// What did not hold from the first must hold for so many more nights for each on which it did not, up to six weeks.
constexpr int k_nights_for_a_miss = 4;
constexpr int k_most_nights_asked = 42;
constexpr std::size_t k_nights_of_gathering = 14;
constexpr double k_score_of_a_jump = 2.5;
/// Where a table keeps its rows, a few that were edited are there on every later night. Up to this share is a step.
constexpr double k_few_edited_rows = 0.005;

/// How the sound nights have kept a rule, since the last that refuted it. Where a table keeps its rows, a reading is of
/// those that have newly broken it.
struct RulePast {
  std::vector<Reading> readings{};
  double evidence = 0;
  bool was_refuted = false;
  int misses = 0;           ///< The nights before the readings that had its column.
  double still_broken = 0;  ///< On the last night, where the table keeps its rows.

  void add(const When& when, double broken, double rows) { readings.push_back({&when, broken / rows, rows}); }
  [[nodiscard]] double sum_of_broken() const {
    double sum = 0;
    for (const Reading& one : readings) sum += one.value * one.of;
    return sum;
  }
  [[nodiscard]] double sum_of_rows() const {
    double sum = 0;
    for (const Reading& one : readings) sum += one.of;
    return sum;
  }
  [[nodiscard]] double usual_share() const {
    return still_broken > 0 ? still_broken / readings.back().of : sum_of_broken() / sum_of_rows();
  }
  /// By single rows now and then, and by one burst at most. Bursts that recur have heavy tails, and a list that new
  /// values keep joining has no end. What evolves is gathered on its first nights, which do not count.
  [[nodiscard]] bool is_seldom_broken(bool evolves) const {
    const std::span nights =
        std::span{readings}.subspan(evolves ? std::min(readings.size(), k_nights_of_gathering) : 0);
    const auto broken_by_more_than = [&](double rows) {
      return static_cast<double>(
          std::ranges::count_if(nights, [&](const Reading& one) { return one.value * one.of > rows; }));
    };
    return broken_by_more_than(evolves ? 0 : 1.5) <= 1 &&
           broken_by_more_than(0) <= k_seldom * static_cast<double>(readings.size());
  }
  [[nodiscard]] bool stands(const RuleTraits& traits) const {
    const int asked = std::clamp(k_nights_for_a_miss * misses, k_nights_of_a_rule, k_most_nights_asked);
    return std::ssize(readings) >= asked && evidence >= k_least_evidence &&
           (traits.may_nearly_hold || is_seldom_broken(traits.evolves));
  }
};

/// Reads the past of one rule after another.
class RulePasts {
 public:
  RulePasts(const Lessons& lessons, bool keeps_its_rows) : lessons_{lessons}, keeps_its_rows_{keeps_its_rows} {}

  RulePast of(const RuleTally& tally) {
    std::vector<const DatedNight*> nights = sound_for(tally.rule.columns[0]);
    for (const std::string& other : std::span{tally.rule.columns}.subspan(1)) {
      const std::vector<const DatedNight*>& also = sound_for(other);
      std::erase_if(nights, [&](const DatedNight* dated) { return !std::ranges::binary_search(also, dated); });
    }
    RulePast past;
    for (const DatedNight* dated : nights) {
      const TableProfile& table = dated->night->profile.table;
      const RuleTally* then = find_rule(table.rules, tally.id);
      if (then == nullptr) {
        if (past.readings.empty() && past.misses < k_most_nights_asked && could_have_held(tally.rule, table))
          ++past.misses;
      } else if (then->is_refuted()) {
        past = {.was_refuted = true, .misses = past.misses + static_cast<int>(past.readings.size()) + 1};
      } else if (then->rows > 0) {
        const bool is_first = past.readings.empty() && keeps_its_rows_;
        past.add(dated->when, is_first ? 0 : std::max(0.0, then->broken - past.still_broken), then->rows);
        past.evidence += then->evidence;
        if (keeps_its_rows_) past.still_broken = then->broken;
      }
    }
    return past;
  }

 private:
  /// Not so on a night from before rules were learnt, or before its column came.
  static bool could_have_held(const LearntRule& rule, const TableProfile& table) {
    return !table.rules.empty() && std::ranges::all_of(rule.columns, [&](const std::string& name) {
      const ColumnProfile* column = table.column(lower(name));
      return column != nullptr && column->filled > 0;
    });
  }

  const std::vector<const DatedNight*>& sound_for(const std::string& column) {
    const auto [entry, is_new] = sound_.try_emplace(column);
    if (is_new) entry->second = lessons_.all_about({.column = lower(column)});
    return entry->second;
  }

  const Lessons& lessons_;
  bool keeps_its_rows_;
  std::map<std::string, std::vector<const DatedNight*>> sound_;
};

/// By Poisson's tail. Rows break a rule in bursts, so they count in units of the largest burst so far. One row alone
/// proves nothing.
Surprise seldom_surprise(const RulePast& past, const Reading& tonight) {
  double burst = 1;
  for (const Reading& one : past.readings) burst = std::max(burst, one.value * std::max(one.of, tonight.of));
  const double count = tonight.value * tonight.of / burst;
  const double expected = (past.sum_of_broken() / burst + 0.5) * tonight.of / past.sum_of_rows();
  if (count < 1.5 || count <= expected) return {};
  const double log_chance =
      count * std::log(expected) - expected - std::lgamma(count + 1) - std::log1p(-expected / (count + 1));
  return {std::clamp(-log_chance / std::numbers::ln10, 0.0, k_certain), tonight.value};
}

/// A temperature passes 0 in its own time. Its extreme is then where the last nights' have led.
bool has_drifted_past_zero(const WatchContext& context, const LearntRule& rule) {
  const Topic topic{.column = lower(rule.columns[0])};
  const auto extreme_in = [&](const Profile& profile) -> std::optional<double> {
    const ColumnProfile* column = profile.table.column(topic.column);
    if (column == nullptr || !column->numbers) return std::nullopt;
    return rule.parameter > 0 ? column->numbers->quantiles.lowest : column->numbers->quantiles.highest;
  };
  const std::optional<double> now = extreme_in(context.profile);
  if (!now || *now * rule.parameter >= 0) return false;
  std::vector<Reading> past;
  for (const DatedNight* dated : context.lessons.about(topic)) {
    if (const std::optional<double> then = extreme_in(dated->night->profile)) past.push_back({&dated->when, *then});
  }
  return level_surprise(past, {&context.tonight, *now}, {std::identity{}, 0}).score < k_score_of_a_jump;
}

std::string rows_words(const RuleTally& tally, const TableProfile& table) {
  return counted(static_cast<std::size_t>(tally.broken), tally.rows < table.rows ? "sampled row" : "row");
}

void judge_rule(const WatchContext& context, const RuleTally& tally, const RulePast& past) {
  const LearntRule& rule = tally.rule;
  const Topic topic{.column = lower(rule.columns[0])};
  const std::vector<Break> breaks = tally.broken > 0 ? context.lessons.breaks(topic) : std::vector<Break>{};
  const double share = std::max(0.0, tally.broken - past.still_broken) / tally.rows;
  const Trace trace{past.readings, {&context.tonight, share, tally.rows, breaks}, percent};
  const bool is_strict = past.is_seldom_broken(traits_of(rule.form).evolves);
  Surprise surprise;
  if (share > 0 && !(rule.form == RuleForm::one_sign && has_drifted_past_zero(context, rule)))
    surprise = is_strict ? seldom_surprise(past, trace.tonight)
                         : share_surprise(trace.past, trace.tonight, Side::rise, Trait::defect);
  Signal signal{SignalKind::named(traits_of(rule.form).signal).value(),
                topic,
                {.broken_rows = static_cast<std::size_t>(tally.broken), .columns = rule.columns},
                Family::rules};
  signal.which_rows = tally.which_rows;
  signal.is_step = context.habits.keeps_its_rows && share <= k_few_edited_rows;
  if (past.evidence < k_firm_evidence || signal.is_step) signal.finding.nature = Nature::shift;
  context.sheet.add(std::move(signal), trace, surprise,
                    [&](const Signal& /*signal*/, const std::string& /*value*/, const std::string& /*usual*/) {
                      const std::string kept = kept_in_words(past.usual_share());
                      return fmt::format("{} in {} of {}; tonight not in {}", rule.words(), kept,
                                         counted(past.readings.size(), "night"),
                                         rows_words(tally, context.profile.table));
                    });
}

/// Of the marked rows of the night before, those that are there again.
std::optional<Share> returned_rows(const TableProfile& before, const TableProfile& after) {
  const std::optional<Share> changed = changed_rows(before, after);
  return changed && changed->of > 0 ? std::optional{Share{changed->of - changed->count, changed->of}} : std::nullopt;
}

/// An inclusive bound in a load brings the last rows of one night again in the next.
void judge_returned_rows(const WatchContext& context) {
  const std::vector<const DatedNight*> sound = context.lessons.about({});
  RulePast past;
  for (std::size_t i = 1; i < sound.size(); ++i) {
    if (const auto then = returned_rows(sound[i - 1]->night->profile.table, sound[i]->night->profile.table))
      past.add(sound[i]->when, then->count, then->of);
  }
  if (std::ssize(past.readings) < k_nights_of_a_rule || !past.is_seldom_broken(false)) return;
  const std::optional<Share> now = returned_rows(context.lessons.previous()->profile.table, context.profile.table);
  if (!now) return;
  const Trace trace{past.readings, {&context.tonight, now->count / now->of, now->of}, percent};
  context.sheet.add({"returned_rows", {}, {}, Family::rules}, trace, seldom_surprise(past, trace.tonight),
                    [](const Signal& /*signal*/, const std::string& value, const std::string& usual) {
                      return fmt::format("about {} of last night's rows have come again, usually {}", value, usual);
                    });
}

}  // namespace

std::vector<StandingRule> standing_rules(const Lessons& lessons) {
  const std::vector<DatedNight>& nights = lessons.nights();
  const auto newest = std::find_if(nights.rbegin(), nights.rend(),
                                   [](const DatedNight& one) { return one.night->profile.table.rows > 0; });
  if (newest == nights.rend()) return {};
  RulePasts pasts{lessons, TableHabits::learn(lessons).keeps_its_rows};
  std::vector<StandingRule> standing;
  for (const RuleTally& tally : newest->night->profile.table.rules) {
    const RulePast past = pasts.of(tally);
    if (tally.is_established() && tally.rows > 0 && past.stands(traits_of(tally.rule.form)))
      standing.push_back({tally.rule, past.readings.size(), past.usual_share()});
  }
  std::ranges::stable_sort(standing, {},
                           [](const StandingRule& one) { return std::tie(one.rule.columns[0], one.rule.form); });
  return standing;
}

std::string kept_in_words(double broken_share) {
  return broken_share == 0 ? "every row" : "all but " + percent(broken_share) + " of the rows";
}

void judge_rules(const WatchContext& context) {
  RulePasts pasts{context.lessons, context.habits.keeps_its_rows};
  for (const RuleTally& tally : context.profile.table.rules) {
    if (tally.rows == 0 || !tally.is_established()) continue;
    // A value that most rows have is judged by the column's own signals, which know a new month from a fault.
    if (tally.rule.form == RuleForm::known_values && 2 * tally.broken > tally.rows) continue;
    const RulePast past = pasts.of(tally);
    if (past.stands(traits_of(tally.rule.form))) judge_rule(context, tally, past);
  }
  judge_returned_rows(context);
}

std::vector<TextId> retired_rules(const Profile& tonight, const Lessons& lessons) {
  RulePasts pasts{lessons, false};
  std::vector<TextId> retired;
  for (const RuleTally& tally : tonight.table.rules) {
    if (!tally.is_established() || !tally.is_refuted()) continue;
    if (const RulePast past = pasts.of(tally); past.was_refuted && past.readings.empty()) retired.push_back(tally.id);
  }
  return retired;
}

void put_rules_down_to_shifts(std::vector<Signal>& out, const Lessons& lessons) {
  for (Signal& signal : out) {
    if (signal.family != Family::rules || signal.topic.column.empty()) continue;
    const auto before = lessons.previous()->faults.find(signal.topic);
    if (before != lessons.previous()->faults.end() && before->second.nature == Nature::defect) continue;
    // A new segment brings rows that no rule has met.
    const auto accounts_for_it = [&](const Signal& other) {
      return other.family != Family::rules && other.family != Family::past && other.fails() && !other.is_defect() &&
             other.topic.is_of_whole_table() && !other.topic.column.empty() &&
             (other.aspect == Aspect::new_value || is_one_of(other.finding.columns[0], signal.finding.columns));
    };
    if (std::ranges::any_of(out, accounts_for_it)) signal.finding.nature = Nature::shift;
  }
}

}  // namespace tidemark
