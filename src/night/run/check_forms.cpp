#include "night/run/check_forms.hpp"

#include <algorithm>

#include "night/judge/series_inputs.hpp"
#include "night/judge/watch_series.hpp"

namespace tidemark {
namespace {

class RuleCheckForm final : public CheckForm {
 public:
  /// The check's total, which has its errors, and its segments.
  [[nodiscard]] std::vector<Series> series(const CheckContext& context) const override {
    const Check& check = context.check;
    const Tags& tags = context.suite.tags;
    if (check.by.empty()) {
      const std::optional<SeriesId> total = context.rows().series_id(check.metric(), tags);
      return total ? std::vector{Series{*total, check.metric().text(), tags}} : std::vector<Series>{};
    }
    std::vector<Series> found = context.rows().find_series(&check.metric(), tags);
    std::erase_if(found, [&](const Series& one) { return one.tags != tags && !is_segment(one.tags, tags, check.by); });
    return found;
  }

  void withdraw(const CheckContext& context, const CheckOutcome& outcome, Ledger& ledger,
                Alarms& alarms) const override {
    std::set<Tags> judged;
    for (const Timeline& timeline : outcome.timelines) judged.insert(timeline.tags);
    for (const Series& one : series(context)) {
      if (judged.contains(one.tags)) continue;
      const std::optional<StoredVerdict> stale = verdict_tonight(context, one);
      if (stale) ledger.erase(one.id, *stale);
      const AlarmKey alarm{context.check.id, context.check.name, one};
      if (one.tags == context.suite.tags) {
        alarms.close(alarm, context.run.time, k_evaluated_again);
      } else if (stale) {
        alarms.close(alarm, context.run.time, "the run was repeated, and has no such segment");
      }
    }
  }

  [[nodiscard]] CheckOutcome replay(const CheckContext& given, TimeRange range) const override {
    CheckContext context = given;
    return judge_check(context, [&](const Leaf& leaf, const CursorId& /*cursor*/) {
      std::vector<SeriesInput> inputs = replayed_inputs(context, leaf, range);
      // Without --to, windows stop at the newest point rather than run on to today.
      if (range.to == Timestamp::max() && !inputs.empty()) context.run.until = Timestamp::min();
      return inputs;
    });
  }

  [[nodiscard]] std::optional<WatchReport> grid(const CheckContext& /*context*/, TimeRange /*range*/,
                                                const CheckOutcome* /*replayed*/) const override {
    return std::nullopt;
  }
};

class WatchForm final : public CheckForm {
 public:
  [[nodiscard]] std::vector<Series> series(const CheckContext& context) const override {
    return watched_series(context.ledger, context.suite, context.check.watch()->rule);
  }

  void withdraw(const CheckContext& context, const CheckOutcome& outcome, Ledger& ledger,
                Alarms& alarms) const override {
    const Check& check = context.check;
    const Timestamp time = context.run.time;
    std::set<std::pair<std::string, Tags>> out;
    for (const Timeline& timeline : outcome.timelines) out.emplace(metric_of(check, timeline).key(), timeline.tags);
    const std::string alarm_name = record_name(check.id);
    for (const Series& one : series(context)) {
      const std::optional<AlarmEvent> alarm = ledger.latest<AlarmEvent>(one.id, alarm_name, {.to = time});
      const bool is_own = one.metric == check.metric().text();
      // In a quiet window a signal fails without an alarm.
      if (!alarm && !is_own && context.suite.quiet_at(time) == nullptr) continue;
      if (out.contains({Metric::named(one.metric).key(), one.tags})) continue;
      if (const std::optional<StoredVerdict> stale = verdict_tonight(context, one)) {
        ledger.erase(one.id, *stale);
        ledger.drop_point(one.id, time);
      }
      const SignalMetric signal = is_own ? SignalMetric{} : SignalMetric::parse(one.metric);
      if (!alarm || !alarm->latest.problem || !(is_own || outcome.has_judged(signal.columns))) continue;
      const bool has_settled = outcome.settled.contains(lower(signal.column()));
      const Finding recovered{.time = time,
                              .message = is_own        ? "it has judged the night"
                                         : has_settled ? "it has lasted, and is the new normal"
                                                       : "it is as usual again"};
      if (!is_own) ledger.put(one.id, verdict_of(check, recovered));
      alarms.observe({check.id, check.name, one}, {&recovered, 1});
    }
  }

  [[nodiscard]] CheckOutcome replay(const CheckContext& context, TimeRange range) const override {
    return replay_watch(context, range);
  }

  [[nodiscard]] std::optional<WatchReport> grid(const CheckContext& context, TimeRange range,
                                                const CheckOutcome* replayed) const override {
    WatchReport heading = watch_heading(context.suite, context.check);
    return replayed != nullptr ? with_replayed_nights(std::move(heading), context.ledger, range, replayed->signals)
                               : with_stored_nights(std::move(heading), context.ledger, range);
  }
};

}  // namespace

const CheckForm& form_of(const Check& check) {
  static const RuleCheckForm k_rule;
  static const WatchForm k_watch;
  return check.watch() != nullptr ? static_cast<const CheckForm&>(k_watch) : k_rule;
}

std::optional<StoredVerdict> verdict_tonight(const CheckContext& context, const Series& series) {
  const std::vector<StoredVerdict> verdicts = context.rows().verdicts(series.id, {context.run.time, context.run.time});
  const auto own = std::ranges::find(verdicts, context.check.id, &StoredVerdict::check);
  return own == verdicts.end() ? std::nullopt : std::optional{*own};
}

}  // namespace tidemark
