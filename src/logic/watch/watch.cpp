#include "logic/watch/watch.hpp"

#include <algorithm>

#include "logic/watch/excuses.hpp"
#include "logic/watch/natures.hpp"
#include "logic/watch/past/past_signals.hpp"
#include "logic/watch/rule_signals.hpp"
#include "logic/watch/signals.hpp"
#include "logic/watch/trials.hpp"

namespace tidemark {
namespace {

/// Of one signal of one column. The rest would only repeat them.
constexpr std::size_t k_most_keys_listed = 5;

std::set<Tags> segments_of(const Profile& profile, const Lessons& lessons, const Names& by) {
  std::set<Tags> segments{{}};
  if (profile.table.rows == 0) return segments;
  for (const auto& [tags, table] : profile.segments) segments.insert(tags);
  const auto is_named = [&](const auto& tag) { return is_one_of(tag.first, by); };
  for (const DatedNight& dated : lessons.nights()) {
    for (const auto& [tags, table] : dated.night->profile.segments) {
      if (tags.size() == by.size() && std::ranges::all_of(tags, is_named)) segments.insert(tags);
    }
  }
  return segments;
}

/// All the signals that are out, by these lessons.
WatchVerdict read_signals(const Hindsight& hindsight, const Lessons& lessons, const DatedNight& night) {
  const When& tonight = night.when;
  const Profile& profile = night.night->profile;
  const WatchRule& rule = hindsight.rule;
  const std::function<bool(const std::string&)> watches = [&](const std::string& column) {
    return rule.watches(column);
  };
  const TableHabits habits = TableHabits::learn(lessons);
  SignalSheet sheet{[&](const Signal& signal) { return held_move(signal, lessons, hindsight.marks, rule.settles); }};
  const WatchContext context{night,
                             tonight,
                             profile,
                             lessons,
                             habits,
                             hindsight.schedule.zone,
                             hindsight.schedule.step(),
                             watches,
                             sheet,
                             rule.is_one_of_many};
  for (const Tags& segment : segments_of(profile, lessons, rule.by)) {
    // Old data has old dates and unchanged columns, which would only say the same again. But it may have lost a column.
    const auto is_of_columns = [](const auto& fault) { return !fault.first.column.empty(); };
    if (!judge_rows(context, segment) || std::ranges::any_of(lessons.previous()->faults, is_of_columns)) {
      judge_columns(context, segment);
      if (segment.empty()) judge_rules(context);
    } else if (segment.empty()) {
      judge_missing_columns(context);
    }
  }
  judge_keys(context);
  judge_look_back(context);
  judge_breaches(context);
  WatchVerdict verdict{.out = sheet.weigh(rule.budget),
                       .signals = sheet.tests(),
                       .nights = lessons.about({}).size(),
                       .learning = sheet.learning(),
                       .changes = sheet.changes()};
  classify(verdict.out, profile, lessons);
  put_rules_down_to_shifts(verdict.out, lessons);
  if (rule.changes_in_place) doubt_fresh_cells(verdict.out, lessons, profile);
  std::erase_if(verdict.out, [&](const Signal& signal) {
    return is_explained_by_a_holiday(signal, tonight) || lessons.is_accepted_on(tonight.time, signal.topic);
  });
  return verdict;
}

template <class Test>
std::vector<Signal> take_signals(std::vector<Signal>& from, const Test& test) {
  const auto rest = std::stable_partition(from.begin(), from.end(), test);
  std::vector<Signal> taken{std::make_move_iterator(from.begin()), std::make_move_iterator(rest)};
  from.erase(from.begin(), rest);
  return taken;
}

/// A shift has settled if tonight would pass, had it been taken for the new normal from its first night.
template <class Judge>
void settle(WatchVerdict& verdict, const std::vector<Trials>& all_trials, const Judge& judge_supposing) {
  for (Trials trials : all_trials) {
    std::set<Topic> still_out;
    for (const Signal& signal : verdict.out) still_out.insert(signal.topic);
    std::erase_if(trials, [&](const auto& trial) { return !still_out.contains(trial.first); });
    if (trials.empty()) continue;
    for (const Signal& signal : judge_supposing(trials).out) {
      if (signal.fails()) trials.erase(signal.topic);
    }
    for (Signal& signal : take_signals(verdict.out, [&](const Signal& one) { return trials.contains(one.topic); })) {
      if (!still_out.erase(signal.topic)) continue;
      signal.finding.began = trials.at(signal.topic);
      verdict.changes.push_back({signal.topic, trials.at(signal.topic), Nature::shift, signal.kind.name()});
      verdict.settled.push_back(std::move(signal));
    }
  }
}

void make_news(Signal& signal, const std::string& why) {
  signal.finding.status = Status::warn;
  signal.finding.nature = Nature::news;
  signal.finding.message.add_clause(why);
}

void note_fault(std::map<Topic, Fault>& faults, const Signal& signal, Nature nature) {
  Fault& fault =
      faults.try_emplace(signal.topic, Fault{.nature = nature, .is_step = true, .is_listed = false}).first->second;
  fault.nature = std::max(fault.nature, nature);
  fault.is_step = fault.is_step && signal.is_step;
  fault.moves.try_emplace(signal.kind.name(), signal.error);
}

/// Once a column has failed in the whole table, warnings about it, also in its segments and keys, add nothing. Nor does
/// it that rows have changed, once anything says how.
void drop_echoes(std::vector<Signal>& out) {
  std::set<std::string> failed;
  bool says_how = false;
  for (const Signal& signal : out) {
    if (signal.fails() && signal.topic.is_of_whole_table() && !signal.topic.column.empty() &&
        signal.family != Family::past)
      failed.insert(signal.topic.column);
    says_how = says_how || (signal.fails() && !signal.kind.is("changed_rows"));
  }
  std::erase_if(out, [&](const Signal& signal) {
    return (!signal.fails() && failed.contains(signal.topic.column)) || (says_how && signal.kind.is("changed_rows"));
  });
}

/// A column's own rules only repeat what its other signals say, and so do all rules where the rows are repeats.
void drop_rules_that_echo(std::vector<Signal>& out) {
  std::set<std::string> failed;
  bool has_repeats = false;
  for (const Signal& signal : out) {
    if (!signal.fails() || signal.kind.is_of_rule() || signal.family == Family::past) continue;
    if (signal.topic.is_of_whole_table()) failed.insert(signal.topic.column);
    has_repeats = has_repeats || signal.kind.is("repeated_rows") || signal.kind.is("repeated_data");
  }
  std::erase_if(out, [&](const Signal& signal) {
    return signal.family == Family::rules &&
           ((signal.finding.columns.size() == 1 && failed.contains(signal.topic.column)) ||
            (has_repeats && signal.aspect != Aspect::defect));
  });
}

/// Keeps the worst of each series, such as of a column's usual values, and the worst few keys of each metric.
void drop_repeats(std::vector<Signal>& out) {
  std::set<std::tuple<std::string_view, Topic, Names>> series;
  std::erase_if(out, [&](const Signal& signal) {
    return !series.emplace(signal.kind->name, signal.topic, signal.finding.columns).second;
  });
  std::map<std::pair<std::string_view, std::string>, std::vector<Finding*>> keyed;
  for (Signal& signal : out) {
    if (signal.topic.key) keyed[{signal.kind->name, signal.topic.column}].push_back(&signal.finding);
  }
  for (const auto& [metric, findings] : keyed) {
    if (findings.size() <= k_most_keys_listed) continue;
    findings[k_most_keys_listed - 1]->message.add_clause("likewise " +
                                                         counted(findings.size() - k_most_keys_listed, "more key"));
    for (Finding* finding : std::span{findings}.subspan(k_most_keys_listed)) finding->status = Status::pass;
  }
  std::erase_if(out, [](const Signal& signal) { return signal.finding.status == Status::pass; });
}

}  // namespace

Lessons Hindsight::lessons_for(Timestamp tonight) const {
  std::vector<DatedNight> nights;
  for (const WatchedNight* night : earlier) {
    if (schedule.is_comparable(night->time, tonight)) nights.push_back({schedule.when(night->time), night});
  }
  return {std::move(nights), earlier.empty() ? nullptr : earlier.back(), marks, tonight};
}

WatchVerdict judge_night(const Hindsight& hindsight, const WatchedNight& night) {
  const When tonight = hindsight.schedule.when(night.time);
  const DatedNight dated{tonight, &night};
  Lessons lessons = hindsight.lessons_for(night.time);
  lessons.allow_for_ripening(dated);
  const auto judge_by = [&](const Lessons& given) { return read_signals(hindsight, given, dated); };
  WatchVerdict verdict = judge_by(lessons);
  for (const Signal& peak :
       take_signals(verdict.out, [&](const Signal& one) { return comes_each_month(one, tonight, lessons); }))
    note_fault(verdict.faults, peak, Nature::news);
  if (hindsight.rule.settles && !hindsight.marks.of_all.excludes(night.time))
    settle(verdict, shifts_to_try(verdict.out, lessons, hindsight.marks),
           [&](const Trials& trials) { return judge_by(lessons.supposing(trials)); });
  for (Signal& signal : verdict.out) {
    if (!signal.fails()) continue;
    // Until it has seen each weekday follow another, the watch cannot tell a fault of the rows from a habit.
    const std::size_t needed = k_nights_to_learn + (signal.kind.is("repeated_data") ? 1 : 0);
    if (is_new_day_of_rest(signal, tonight, lessons)) {
      make_news(signal, std::string{"it has been so for some weeks, and from now on passes on a "} +
                            weekday_name(tonight.weekday));
    } else if (verdict.nights >= needed || !signal.topic.column.empty()) {
      note_fault(verdict.faults, signal, signal.finding.nature.value());
    }
    if (const std::vector<Timestamp> spells = earlier_spells(signal, lessons, hindsight.marks);
        hindsight.rule.settles && !spells.empty()) {
      signal.finding.status = Status::warn;
      signal.finding.message.add_clause("it comes and goes, as it last did on " +
                                        hindsight.schedule.zone.brief(spells.back()));
    }
  }
  std::ranges::stable_sort(verdict.out, std::greater{}, &Signal::fails);
  std::erase_if(verdict.changes, [&](const Change& change) { return verdict.faults.contains(change.topic); });
  verdict.retired_rules = retired_rules(night.profile, lessons);
  drop_rules_that_echo(verdict.out);
  drop_echoes(verdict.out);
  drop_repeats(verdict.out);
  for (Signal& signal : verdict.out) {
    signal.finding.time = night.time;
    signal.finding.by_history = true;
    if (const auto fault = verdict.faults.find(signal.topic); fault != verdict.faults.end())
      fault->second.is_listed = true;
  }
  if (night.profile.table.rows == 0)
    verdict.sight = std::ranges::any_of(verdict.out, &Signal::fails) ? Sight::no_rows : Sight::rest;
  return verdict;
}

}  // namespace tidemark
