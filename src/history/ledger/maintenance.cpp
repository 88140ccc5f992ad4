#include "history/ledger/maintenance.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/json.hpp"
#include "history/ledger/history.hpp"
#include "history/ledger/incidents.hpp"
#include "history/ledger/profiles.hpp"
#include "history/ledger/records.hpp"
#include "history/ledger/series_rows.hpp"
#include "history/ledger/suite_key.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

/// Hands over each series that has anything, with all that it has.
template <class Visit>
Counts each_series(Store& store, const Visit& visit) {
  Counts counts;
  for (const Series& series : store.find_series(nullptr, {})) {
    const SeriesRows rows = SeriesRows::of(store, series.id);
    if (rows.empty()) continue;
    counts = {counts.series + (rows.points.empty() ? 0 : 1), counts.points + rows.points.size(),
              counts.verdicts + rows.verdicts.size(), counts.records + rows.records.size()};
    visit(series, rows);
  }
  return counts;
}

Timestamp newest_row(Store& store) {
  Timestamp newest = Timestamp::min();
  for (const Series& series : store.find_series(nullptr, {})) {
    for (const StoredPoint& point : store.points(series.id, {}, 1)) newest = std::max(newest, point.time);
  }
  return newest;
}

/// Keys are random, so two stores that have just the same ones of a suite's were once one.
bool is_earlier_copy(Store& copy, Store& original) {
  const Ledger of_copy{copy};
  const std::vector<SuiteKey> keys = of_copy.all<SuiteKey>(of_copy.run_series({}));
  const auto is_shared = [&](const SuiteKey& own) {
    const std::optional<DigestKey> other = find_key(Ledger{original}, own.suite);
    return other && other->text() == own.key.text();
  };
  return !keys.empty() && std::ranges::all_of(keys, is_shared) && newest_row(copy) <= newest_row(original);
}

/// Takes from the copy what a user can undo, and the nights that the original still has, since a re-run replaces them.
void clear_what_can_change(Store& copy, Store& original) {
  for (const Series& series : copy.find_series(nullptr, {})) {
    const std::optional<SeriesId> own = original.series_id(Metric::named(series.metric), series.tags);
    if (!own) continue;
    if (const std::vector<StoredPoint> points = original.points(*own, {}, k_all); !points.empty()) {
      copy.erase_points(series.id, {points[0].time});
      copy.erase_verdicts(series.id, {points[0].time});
    }
    for (const char* kind : {Mark::k_kind, StoredAcknowledgement::k_kind, Letter::k_kind, FileState::k_kind}) {
      for (const Record& record : copy.records(series.id, kind, {}, {}, k_all)) copy.erase_record(series.id, record);
    }
  }
}

/// It is judged by the sound nights before its fault, however long ago those were.
bool is_watch_at_fault(Store& store, SeriesId series) {
  const std::optional<StoredNight> newest = Ledger{store}.latest<StoredNight>(series, StoredNight::k_name);
  return newest && !newest->night.faults.empty();
}

bool has_open_alarm(Store& store, SeriesId series) { return !open_alarms(Ledger{store}, series).empty(); }

std::vector<Record> expired_records(Store& store, SeriesId series, Timestamp keep_from) {
  std::vector<Record> newest_first = store.records(series, {}, {}, {}, k_all);
  std::ranges::reverse(newest_first);
  std::vector<Record> expired;
  std::set<std::pair<std::string, std::string>> has_newer;
  for (const Record& record : newest_first) {
    const bool newest = has_newer.emplace(record.kind, record.name).second;
    const bool follows_points = is_one_of(record.kind, {Labels::k_kind, k_deequ_kind, k_profile_kind});
    const bool superseded =
        !newest && is_one_of(record.kind, {Cursor::k_kind, AlarmEvent::k_kind, IncidentNight::k_kind});
    const bool closed = record.kind == AlarmEvent::k_kind && !AlarmEvent::decode(record).latest.problem;
    if (record.kind == StoredAcknowledgement::k_kind &&
        StoredAcknowledgement::decode(record).acknowledgement.until < keep_from)
      expired.push_back(record);
    if (record.time < keep_from && (follows_points || superseded || closed)) expired.push_back(record);
  }
  return expired;
}

}  // namespace

Counts copy_store(Store& from, Store& to) {
  const Transaction reading{from, Access::read};
  Transaction writing{to, Access::write};
  if (is_earlier_copy(to, from)) clear_what_can_change(to, from);
  const Counts counts = each_series(from, [&](const Series& series, const SeriesRows& rows) {
    rows.put_into(to, to.add_series(Metric::named(series.metric), series.tags));
  });
  writing.commit();
  return counts;
}

Counts prune_store(Store& store, const PruneRule& rule) {
  Transaction transaction{store, rule.dry_run ? Access::read : Access::write};
  Counts counts;
  const auto prune = [&](const Series& series, Timestamp keep_from) {
    const std::size_t points = store.points(series.id, before(keep_from), k_all).size();
    const std::vector<Record> records = expired_records(store, series.id, keep_from);
    counts = {counts.series + (points > 0 ? 1 : 0), counts.points + points,
              counts.verdicts + store.verdicts(series.id, before(keep_from)).size(), counts.records + records.size()};
    if (rule.dry_run) return;
    store.erase_points(series.id, before(keep_from));
    store.erase_verdicts(series.id, before(keep_from));
    for (const Record& record : records) store.erase_record(series.id, record);
  };
  const Timestamp by_age = rule.older_than.value_or(Timestamp::max());
  std::vector<std::pair<Tags, Timestamp>> kept;
  for (const Series& series : matching_series(store, {rule.metrics, rule.tags})) {
    Timestamp keep_from = by_age;
    if (rule.keep_last) {
      const auto newest = store.points(series.id, {}, *rule.keep_last);
      keep_from = std::min(by_age, newest.size() < *rule.keep_last ? Timestamp::min() : newest[0].time);
    }
    // Without its last point, a host that is down would drop out of its checks and look well.
    for (const StoredPoint& newest : store.points(series.id, {}, 1)) {
      if (newest.time < keep_from && has_open_alarm(store, series.id)) keep_from = newest.time;
    }
    for (const Owner& owner : Ledger{store}.all<Owner>(series.id)) {
      if (!rule.suite.empty() && owner.suite != rule.suite) keep_from = Timestamp::min();
    }
    if (is_watch_at_fault(store, series.id)) keep_from = Timestamp::min();
    if (keep_from != Timestamp::min()) prune(series, keep_from);
    kept.emplace_back(series.tags, keep_from);
  }
  // What is known of a run stays for as long as any of its points might.
  const Metric no_metric;
  for (const Series& run : rule.metrics.empty() ? store.find_series(&no_metric, rule.tags) : std::vector<Series>{}) {
    Timestamp keep_from = by_age;
    for (const auto& [tags, from] : kept) {
      if (has_tags(tags, run.tags)) keep_from = std::min(keep_from, from);
    }
    if (keep_from != Timestamp::max() && keep_from != Timestamp::min()) prune(run, keep_from);
  }
  transaction.commit();
  return counts;
}

Counts check_store(Store& store, const std::string& location) {
  const Transaction reading{store, Access::read};
  Names damage = store.find_damage();
  Counts counts;
  if (damage.empty()) {
    counts = each_series(store, [&](const Series& series, const SeriesRows& rows) {
      try {
        for (const StoredPoint& point : rows.points) (void)parse_json(point.structure.empty() ? "0" : point.structure);
        for (const Record& record : rows.records) (void)parse_json(record.body);
      } catch (const Error&) {
        damage.push_back(format_series({series.metric, series.tags}) + " holds invalid JSON");
      }
    });
  }
  damage.resize(std::min<std::size_t>(damage.size(), 3));
  if (!damage.empty())
    throw Error{{location}, "the repository is damaged: " + join(damage, "; "), "restore it from a backup"};
  return counts;
}

}  // namespace tidemark
