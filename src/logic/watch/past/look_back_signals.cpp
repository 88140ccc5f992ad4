// The signals about what has become of earlier periods.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "logic/watch/past/past_signals.hpp"
#include "logic/watch/past/steps.hpp"

namespace tidemark {
namespace {

// A step may be so many times the largest that is usual at half the age, and so many rows more.
constexpr double k_counted_leeway = 4;
constexpr double k_counted_spare = 2;
constexpr double k_estimated_leeway = 10;
constexpr double k_estimated_spare = 4;  ///< More than one changed cell can seem to be.
/// Of a typical period's rows. A loss of more is a defect.
constexpr double k_grave_loss = 0.1;
/// Shedding more than so many periods at once is no limit on retention that has begun to work.
constexpr double k_grave_shedding = 3;
/// Where so many rows change in a night, that none does is no chance.
constexpr double k_rows_to_see_a_stall = 20;
/// On the scale of logarithms. However steady they were, the updated rows may halve.
constexpr double k_least_update_noise = 0.2;
constexpr int k_ripeness_in_doubt = 7;

/// One way in which earlier periods can move.
struct Course {
  SignalKind kind;
  std::string column;
  std::function<Movements(const Restatement&)> read;
  bool is_estimated = false;
};

/// From one starting point to the next, or to tonight.
struct Step {
  const DatedNight* before;
  const DatedNight* after;
  Movements movements;

  [[nodiscard]] std::int64_t age_of(std::int64_t period) const {
    return before->when.number() - period + before->night->profile.ripeness;
  }
  /// In all that may be so old.
  [[nodiscard]] double most_from(std::int64_t age) const {
    double sum = 0;
    for (const Movement& one : movements) sum += age_of(one.first) >= age ? one.most : 0;
    return sum;
  }
};

/// Movements that are more than their age allows.
struct Excess {
  Movement all;
  double usual = 0;
};

class LookBackJudge {
 public:
  explicit LookBackJudge(const WatchContext& context) : context_{context}, now_{context.profile.look_back.value()} {}

  void judge_rows() {
    const double typical = now_.typical_rows();
    const Course loss{"lost_rows", now_.time_column, &Restatement::lost};
    if (const auto excess = excess_of(loss, k_grave_loss * typical))
      report(loss, *excess, excess->all.least >= k_grave_loss * typical, rows_in(*excess) + " gone");
    const Course shedding{"shed_rows", now_.time_column, &Restatement::shed};
    if (const auto excess = excess_of(shedding, k_grave_shedding * typical * gap_))
      report(shedding, *excess, excess->all.least >= k_grave_shedding * typical * gap_,
             rows_in(*excess) + " gone, with the oldest periods");
    const Course gain{"late_rows", now_.time_column, &Restatement::gained};
    if (const auto excess = excess_of(gain, k_infinity)) report(gain, *excess, false, rows_in(*excess) + " new");
  }

  void judge_cells(const std::string& column) {
    const Course change{"restated", column, [&](const Restatement& step) { return step.changed(column); }, true};
    if (const auto excess = excess_of(change, k_infinity))
      return report(change, *excess, false,
                    fmt::format("{} has changed in roughly {} rows {}", column, short_number(excess->all.least, 1),
                                periods_of(*excess)));
    judge_stall(change);
  }

  void judge_updated_rows() const {
    if (now_.updated_column.empty() || context_.tonight.is_holiday) return;
    const Topic topic{.column = lower(now_.updated_column)};
    const std::vector<Break> breaks = context_.lessons.breaks(topic);
    Trace trace{.tonight = {&context_.tonight, now_.updated_rows, 0, breaks},
                .words = [](double rows) { return short_number(rows, 9); }};
    for (const DatedNight* dated : context_.lessons.about(topic)) {
      const Profile& then = dated->night->profile;
      if (then.look_back && then.look_back->updated_column == now_.updated_column &&
          then.ripeness == context_.profile.ripeness)
        trace.past.push_back({&dated->when, then.look_back->updated_rows});
    }
    if (typical(trace) < k_rows_to_see_a_stall) return;
    const LevelScale scale{[](double rows) { return std::log1p(rows); },
                           std::hypot(k_least_update_noise, 1 / std::sqrt(typical(trace))), Side::fall, true};
    context_.sheet.add({"updated_rows", topic, {.columns = {now_.updated_column}}, Family::table}, trace,
                       level_surprise(trace.past, trace.tonight, scale),
                       [&](Signal& signal, const std::string& value, const std::string& usual) {
                         signal.finding.nature = now_.updated_rows == 0 ? Nature::defect : Nature::shift;
                         return fmt::format("{} older rows were updated, by {}, usually {}", value, now_.updated_column,
                                            usual);
                       });
  }

 private:
  [[nodiscard]] bool has_looked_back(const DatedNight* dated) const {
    const std::optional<LookBack>& then = dated->night->profile.look_back;
    return then && then->time_column == now_.time_column;
  }

  const Restatement& between(const DatedNight* before, const DatedNight* after) {
    auto known = restatements_.find({before, after});
    if (known == restatements_.end())
      known = restatements_.emplace(std::pair{before, after}, Restatement{look_back_of(*before), look_back_of(*after)})
                  .first;
    return known->second;
  }

  [[nodiscard]] bool may_be_mended(const DatedNight& night, const Course& course) const {
    return std::ranges::any_of(night.night->faults, [&](const auto& entry) {
      const auto& [topic, fault] = entry;
      if (context_.lessons.is_accepted_on(night.when.time, topic)) return false;
      if (course.is_estimated) return topic.column.empty() || topic.column == lower(course.column);
      return fault.nature == Nature::defect || (topic.column.empty() && course.kind.is("late_rows"));
    });
  }

  /// Without what repairs a fault: a faulty night's own period may be loaded again, and any may go back to what it was.
  Step step_of(const Course& course, const Topic& topic, const DatedNight* before, const DatedNight* after) {
    Step step{before, after, course.read(between(before, after))};
    const std::vector<DatedNight>& nights = context_.lessons.nights();
    for (auto faulty = nights.begin(); faulty != nights.end() && faulty->when.time <= before->when.time; ++faulty) {
      const std::map<Topic, Fault>& faults = faulty->night->faults;
      if (faults.empty() || after->when.number() - faulty->when.number() >= k_single_periods) continue;
      if (may_be_mended(*faulty, course))
        std::erase_if(step.movements,
                      [&](const Movement& one) { return one.first == faulty->when.number() && one.last == one.first; });
      if (faults.contains(topic) && faulty != nights.begin() && has_looked_back(&faulty[-1]))
        keep_least(step.movements, course.read(between(&faulty[-1], after)));
    }
    return step;
  }

  static void keep_least(Movements& movements, const Movements& others) {
    for (Movement& one : movements) {
      const auto other = std::ranges::find(others, one.first, &Movement::first);
      if (other != others.end() && other->most < one.most) one = *other;
    }
  }

  /// Fills `steps_`, whose last is tonight's. False if there is no such step.
  bool take_steps(const Course& course, const Topic& topic) {
    std::vector<const DatedNight*> nights = starting_points(context_.lessons, topic);
    std::erase_if(nights, [&](const DatedNight* dated) { return !has_looked_back(dated); });
    nights.push_back(&context_.night);
    steps_.clear();
    for (std::size_t i = 1; i < nights.size(); ++i) {
      Step step = step_of(course, topic, nights[i - 1], nights[i]);
      if (!step.movements.empty() && !between(nights[i - 1], nights[i]).is_void()) steps_.push_back(std::move(step));
    }
    if (!steps_.empty() && steps_.back().after != &context_.night) steps_.clear();
    if (!steps_.empty()) gap_ = periods_between(*steps_.back().before, context_.night);
    return !steps_.empty();
  }

  [[nodiscard]] std::span<const Step> past_steps() const { return std::span{steps_}.first(steps_.size() - 1); }

  /// While it is still learning, only `gross` rows or more are one.
  std::optional<Excess> excess_of(const Course& course, double gross) {
    const Topic topic{.column = lower(course.column)};
    if (!take_steps(course, topic)) return std::nullopt;
    const bool has_learnt = past_steps().size() >= k_nights_to_learn;
    if (has_learnt) context_.sheet.count_test();
    const Step& tonight = steps_.back();
    std::optional<Excess> excess;
    Movement older;
    // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile std::views::reverse.
    for (auto one = tonight.movements.rbegin(); one != tonight.movements.rend(); ++one) {
      if (one->least == 0) continue;
      older = {older.least == 0 ? one->first : older.first, one->last, older.least + one->least};
      StepHabit habit{context_.lessons, topic};
      for (const Step& step : past_steps())
        habit.add(*step.before, *step.after, step.most_from(tonight.age_of(one->last) / 2));
      const double allowed = course.is_estimated ? k_estimated_leeway * habit.most() * gap_ + k_estimated_spare
                                                 : k_counted_leeway * habit.most() * gap_ + k_counted_spare;
      if (older.least > allowed && (has_learnt || older.least >= gross)) excess = {older, habit.most()};
    }
    return excess;
  }

  void judge_stall(const Course& course) const {
    if (steps_.size() <= k_nights_to_learn || steps_.back().most_from(0) > 0 || context_.tonight.is_holiday) return;
    // A load that catches up on its nights finds the table as the last one did.
    if (context_.profile.ripeness != steps_.back().before->night->profile.ripeness) return;
    const Topic topic{.column = lower(course.column)};
    StateRecord stillness;
    Trace changed;
    bool has_stopped = false;
    for (const Step& step : past_steps()) {
      double rows = 0;
      for (const Movement& one : step.movements) rows += one.least;
      stillness.add(step.after->when, rows == 0);
      if (rows > 0) changed.past.push_back({&step.after->when, rows});
      has_stopped = rows == 0 && (has_stopped || context_.lessons.is_accepted_on(step.after->when.time, topic));
    }
    if (has_stopped || typical(changed) < k_rows_to_see_a_stall ||
        stillness.precedent(context_.tonight) == Precedent::usual)
      return;
    const Finding finding{.reason = Reason::below,
                          .value = 0,
                          .lower = 1,
                          .history_points = past_steps().size(),
                          .columns = {course.column}};
    context_.sheet.add_decided(
        {"updates", topic, finding, Family::past}, Status::fail,
        fmt::format("{} has changed in no older row since {}, and usually does in roughly {} a period", course.column,
                    context_.zone.brief(steps_.back().before->when.time), short_number(typical(changed), 1)));
  }

  [[nodiscard]] std::string periods_of(const Excess& excess) const {
    const auto named = [&](std::int64_t period) {
      const std::int64_t age =
          std::min<std::int64_t>(context_.tonight.number() - period,
                                 std::max(now_.oldest_age, steps_.back().before->night->profile.look_back->oldest_age +
                                                               static_cast<int>(gap_)));
      return context_.zone.brief(context_.zone.add(context_.tonight.time, context_.step, -static_cast<int>(age)));
    };
    const std::string first = named(excess.all.first);
    const std::string last = named(excess.all.last);
    return first == last ? "of " + first : fmt::format("from {} to {}", first, last);
  }

  [[nodiscard]] std::string rows_in(const Excess& excess) const {
    return fmt::format("{} {} are", counted(static_cast<std::size_t>(excess.all.least), "row"), periods_of(excess));
  }

  void report(const Course& course, const Excess& excess, bool is_defect, const std::string& words) const {
    Signal signal{course.kind,
                  {.column = lower(course.column)},
                  {.reason = Reason::above,
                   .value = std::round(excess.all.least),
                   .lower = 0,
                   .upper = std::ceil(excess.usual),
                   .history_points = past_steps().size(),
                   .columns = {course.column},
                   .nature = is_defect ? Nature::defect : Nature::shift},
                  Family::past};
    signal.is_step = true;
    const std::string usual = excess.usual == 0 ? "none" : "up to " + short_number(std::ceil(excess.usual), 2);
    context_.sheet.add_decided(std::move(signal), Status::fail,
                               fmt::format("history was restated: {}; at that age usually {}", words, usual));
  }

  const WatchContext& context_;
  const LookBack& now_;
  std::map<std::pair<const DatedNight*, const DatedNight*>, Restatement> restatements_;
  // Of the course that is being judged.
  std::vector<Step> steps_;
  double gap_ = 1;
};

bool may_be_unripe(const Signal& signal, const Profile& tonight) {
  // Such as the time of a row's last update, which in the earlier nights' rows has moved on.
  if (signal.aspect == Aspect::age)
    return tonight.look_back && signal.topic.column != lower(tonight.look_back->time_column);
  const bool is_of_unfilled =
      signal.kind.is("completeness") || signal.kind.is("never_empty") || signal.kind.is("top_share");
  return !signal.topic.column.empty() && signal.family != Family::past && signal.aspect != Aspect::structure &&
         (!signal.is_defect() || is_of_unfilled);
}

}  // namespace

void judge_look_back(const WatchContext& context) {
  if (!context.profile.look_back) return;
  LookBackJudge judge{context};
  judge.judge_rows();
  for (const DigestedColumn& column : context.profile.look_back->columns) judge.judge_cells(column.name);
  judge.judge_updated_rows();
}

void doubt_fresh_cells(std::vector<Signal>& out, const Lessons& lessons, const Profile& tonight) {
  if (!lessons.ripening().is_in_doubt() || tonight.ripeness >= k_ripeness_in_doubt) return;
  for (Signal& signal : out) {
    if (!signal.fails() || !may_be_unripe(signal, tonight)) continue;
    signal.finding.status = Status::warn;
    signal.finding.message.add_clause(
        "the earlier nights' rows have had longer to be updated, and the next night will tell");
  }
}

}  // namespace tidemark
