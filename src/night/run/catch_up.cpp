#include "night/run/catch_up.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/mistakes.hpp"
#include "history/ledger/roster.hpp"
#include "logic/watch/forecast.hpp"
#include "night/judge/watch_memory.hpp"
#include "night/run/check_forms.hpp"
#include "night/run/rule_books.hpp"
#include "night/run/saved_past.hpp"

namespace tidemark {
namespace {

/// Eight weeks show what is usual, and keep a first run quick on years of files.
constexpr int k_nights_caught_up = 56;
constexpr std::size_t k_red_nights_told = 10;

/// The periods within reach that any of the suite's watches has measured, and the first that it ever has.
struct Known {
  std::set<Timestamp> periods{};
  Timestamp first = Timestamp::max();
};

Known known_periods(const Suite& suite, History& history, Timestamp tonight) {
  const std::lock_guard lock{history.mutex()};
  Known known;
  if (!history.exists()) return known;
  const Transaction reading{history.existing(), Access::read};
  const Ledger ledger{history.existing()};
  Tags watches = ledger.latest<Roster>(ledger.run_series(suite.tags), suite.name).value_or(Roster{}).watches;
  if (watches.empty()) watches[""] = "watch";  // As it was before there were rosters of them.
  for (const auto& [key, metric] : watches) {
    const std::optional<SeriesId> series = ledger.rows().series_id(Metric::named(metric), suite.tags);
    if (!series) continue;
    for (const StoredPoint& point :
         ledger.rows().points(*series, before(tonight), 2 * suite.schedule().periods_remembered()))
      known.periods.insert(suite.zone.period_start(point.time, suite.every.value()));
  }

  if (!known.periods.empty()) known.first = *known.periods.begin();
  return known;
}

std::vector<Timestamp> missing_periods(const Suite& suite, const Known& known, Timestamp tonight) {
  const Schedule schedule = suite.schedule();
  Timestamp oldest = suite.zone.add(tonight, schedule.step(), -k_nights_caught_up);
  // What lies before a history that is long enough may have been pruned.
  if (known.periods.size() >= k_nights_to_learn) oldest = std::max(oldest, known.first);
  std::vector<Timestamp> missing;
  for (Timestamp start = suite.zone.period_start(oldest, suite.every.value()); start < tonight;
       start = suite.zone.next_period(start, *suite.every)) {
    if (!known.periods.contains(start)) missing.push_back(start);
  }
  return missing;
}

bool can_catch_up(const Selection& selection) {
  const Suite& suite = selection.suite;
  const auto is_watch = [](const Check* check) { return check->watch() != nullptr; };
  return suite.source && suite.every && !suite.absence && has_past(suite) &&
         std::ranges::any_of(selection.checks, is_watch);
}

void add_red_of_other_checks(const Selection& selection, const PastNights& missed, const Ledger& ledger,
                             SavedPast& saved) {
  const Timestamp last = missed.periods.back();
  for (const Check* check : selection.checks) {
    if (check->watch() != nullptr || check->is_on_history()) continue;
    const CheckContext context{ledger, selection.suite, *check, {last, last, last}};
    for (const Timeline& timeline : form_of(*check).replay(context, {missed.periods.front(), last}).timelines) {
      for (const Finding& finding : timeline.findings) {
        if (finding.status == Status::fail && std::ranges::binary_search(missed.periods, finding.time))
          saved.red.emplace(finding.time, check->name + ": " + finding.message.text());
      }
    }
  }
}

}  // namespace

PastNights measure_missed(SuiteMeasurer& measurer, History& history, const RunTime& tonight) {
  const Suite& suite = measurer.suite();
  const Known known = can_catch_up(measurer.selection()) ? known_periods(suite, history, tonight.time) : Known{};
  const std::vector<Timestamp> missing =
      can_catch_up(measurer.selection()) ? missing_periods(suite, known, tonight.time) : std::vector<Timestamp>{};
  PastNights missed;
  if (!missing.empty()) {
    measurer.start_from(load_rule_books(history, suite, missing.front()));
    try {
      measurer.expand_wildcards(measure_options(suite, tonight));
      missed = measure_periods(measurer, missing, known.first, tonight.clock);
    } catch (const UsageError&) {
      throw;
    } catch (const Error&) {
      missed = {};
    }
  }
  if (missed.periods.empty() || (!known.periods.empty() && missed.periods.back() < *known.periods.rbegin()))
    measurer.start_from(load_rule_books(history, suite, tonight.time));
  // What was restated since the last run is tonight's finding, which sets the exit code.
  for (auto& [check, watch] : missed.watches) {
    for (auto& [period, profile] : watch.values.periods) {
      if (!known.periods.empty()) profile.look_back.reset();
    }
  }
  return missed;
}

Names save_missed(const Selection& selection, const PastNights& missed, Ledger& ledger) {
  const Suite& suite = selection.suite;
  const std::string whose = suite.table.empty() ? "" : printable(suite.table) + ": ";
  Names notices;
  if (!missed.errors.empty())
    notices.push_back(whose + "could not catch up on all earlier periods: " + full_message(missed.errors.back()));
  if (missed.periods.empty()) return notices;

  SavedPast saved = save_past(selection, missed, ledger, {});
  add_red_of_other_checks(selection, missed, ledger, saved);
  notices.push_back(fmt::format(
      "{}caught up on {} from {}, of which {} red", whose, counted(missed.periods.size(), "period"),
      suite.zone.brief(missed.periods.front()),
      saved.red.empty() ? "none was" : std::to_string(saved.red.size()) + (saved.red.size() == 1 ? " was" : " were")));
  std::size_t left = saved.red.size();
  for (const auto& [time, message] : saved.red) {
    if (left-- <= k_red_nights_told)
      notices.push_back(fmt::format("{}{} was red: {}", whose, suite.zone.brief(time), message));
  }
  return notices;
}

}  // namespace tidemark
