#include "history/ledger/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <span>

#include "base/files.hpp"
#include "history/ledger/series_rows.hpp"
#include "logic/model/status.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

const StoredPoint* point_at(std::span<const StoredPoint> points, Timestamp time) {
  const auto found = std::ranges::lower_bound(points, time, {}, &StoredPoint::time);
  return found != points.end() && found->time == time ? &*found : nullptr;
}

/// What gives a suite series of its own.
std::string own_tag(const Claimant& claimant) {
  return claimant.has_many_tables ? fmt::format("'tags: {{suite: {}}}'", file_stem(claimant.file))
                                  : fmt::format("'dataset: {}'", file_stem(claimant.file));
}

UsageError owned_by_another(const Owner& owner, const Claimant& claimant, const SeriesKey& series) {
  return {{claimant.file},
          fmt::format("the suite {} already measures {}, and {} would overwrite it", excerpt(owner.suite),
                      format_series(series), excerpt(claimant.suite)),
          fmt::format("if this is another table, add a key such as {}; if the suite was renamed, add 'name: {}'",
                      own_tag(claimant), owner.suite)};
}

UsageError owned_by_namesake(const std::string& other_file, const Claimant& claimant, const SeriesKey& series) {
  return {{claimant.file},
          fmt::format("{} is also named {} and measures {} from other data, which this suite would overwrite",
                      other_file, excerpt(claimant.suite), format_series(series)),
          fmt::format("if this is another table, give it its own {}; if it is a copy of that suite, give both "
                      "'name: {}' and the same source, or remove the old file",
                      claimant.has_many_tables ? "'tags'" : "'dataset'", claimant.suite)};
}

UsageError owned_by_nameless(const Claimant& claimant, const SeriesKey& series) {
  return {{claimant.file},
          fmt::format("another suite without a name measures {} from other data, which this one would overwrite",
                      format_series(series)),
          fmt::format("if this is another table, give it its own 'dataset'; if its source has moved, add 'name: {}'",
                      claimant.suite)};
}

}  // namespace

Ledger::Ledger(Store& store, const Address& address)
    : store_{store}, home_{address.is(Address::Kind::path) && !address.empty() ? folder_of(address.identity()) : "/"} {}

std::string Ledger::stored_path(const std::string& file) const {
  std::string& stored = stored_paths_[file];
  // Links stay as they are, since one such as releases/current is the name that lasts.
  if (stored.empty()) stored = std::filesystem::absolute(file).lexically_normal().lexically_proximate(home_);
  return stored;
}

bool Ledger::is_another_file(const std::string& stored, const std::string& file) const {
  if (stored.empty() || stored == stored_path(file)) return false;
  const std::string path = canonical_path(home_ + "/" + stored);
  return file_exists(path) && path != canonical_path(file);
}

SeriesId Ledger::claim(const Metric& metric, const Tags& tags, const Claimant& claimant, Timestamp time) {
  const SeriesId id = store_.add_series(metric, tags);
  const std::vector<Owner> owners = all<Owner>(id);
  const auto own = std::ranges::find(owners, claimant.suite, &Owner::suite);
  if (own == owners.end() && !owners.empty()) throw owned_by_another(owners[0], claimant, {metric.text(), tags});
  const std::string file = stored_path(claimant.file);
  if (own != owners.end()) {
    if (own->file == file && own->data == claimant.data) return id;
    if (claimant.is_nameless && own->data != claimant.data && !own->data.empty())
      throw owned_by_nameless(claimant, {metric.text(), tags});
    if (own->data != claimant.data && is_another_file(own->file, claimant.file))
      throw owned_by_namesake(canonical_path(home_ + "/" + own->file), claimant, {metric.text(), tags});
  }
  const Owner before = own != owners.end() ? *own : Owner{.since = time};
  put(id, Owner{claimant.suite, before.since, file, claimant.data, before.coarse_through});
  return id;
}

void Ledger::put_points(SeriesId series, std::span<const StoredPoint> points) {
  if (points.empty()) return;
  for (const StoredVerdict& verdict : store_.verdicts(series, {points.front().time, points.back().time})) {
    const StoredPoint* point = point_at(points, verdict.time);
    if (point == nullptr || (verdict.status != Status::pass && !is_failure(verdict.status))) continue;
    const bool is_out = point->value < verdict.lower || point->value > verdict.upper;
    if (is_out == is_failure(verdict.status)) continue;
    const std::vector<StoredPoint> judged = store_.points(series, {verdict.time, verdict.time}, 1);
    const bool has_changed =
        judged.empty() ? verdict.reason == Reason::no_value : Node{judged[0].value} != Node{point->value};
    if (has_changed) store_.erase_verdict(series, verdict);
  }
  store_.put_points(series, points);
}

/// Erases the points in `range` that are not `kept`, with their passes and all that `suite` said of them.
bool Ledger::drop_points(SeriesId series, TimeRange range, std::span<const StoredPoint> kept,
                         const std::string& suite) {
  bool dropped = false;
  for (const StoredPoint& point : store_.points(series, range, k_all)) {
    if (point_at(kept, point.time) != nullptr) continue;
    const TimeRange then{point.time, point.time};
    store_.erase_points(series, then);
    for (const StoredVerdict& verdict : store_.verdicts(series, then)) {
      if (verdict.status == Status::pass || verdict.check.suite == suite) store_.erase_verdict(series, verdict);
    }
    dropped = true;
  }
  return dropped;
}

std::vector<Series> Ledger::replace(const SeriesFamily& family, TimeRange range, std::span<const SeriesPoints> given,
                                    const std::optional<Claimant>& claimant) {
  const std::string suite = claimant ? claimant->suite : "";
  std::set<SeriesId> written;
  for (const auto& [tags, points] : given) {
    const SeriesId id = claimant ? claim(family.metric, tags, *claimant, range.from) : add_series(family.metric, tags);
    if (range.from != range.to || points.empty()) drop_points(id, range, points, suite);
    put_points(id, points);
    written.insert(id);
  }
  std::vector<Series> dropped;
  if (family.by.empty() && !given.empty()) return dropped;
  for (Series& series : store_.find_series(&family.metric, family.tags)) {
    if (written.contains(series.id) || !is_segment(series.tags, family.tags, family.by)) continue;
    const bool is_ours = !claimant || latest<Owner>(series.id, suite);
    if (is_ours && drop_points(series.id, range, {}, suite)) dropped.push_back(std::move(series));
  }
  return dropped;
}

bool Ledger::move_rows(SeriesId from, SeriesId to) {
  const SeriesRows moved = SeriesRows::of(store_, from);
  if (moved.empty()) return false;
  const SeriesRows own = SeriesRows::of(store_, to);
  moved.erase_from(store_, from);
  moved.put_into(store_, to);
  own.put_into(store_, to);
  return true;
}

void Ledger::move_in_time(SeriesId series, const std::function<Timestamp(Timestamp)>& moved) {
  SeriesRows moving = SeriesRows::of(store_, series);
  SeriesRows staying = moving;
  moving.erase_from(store_, series);
  const auto part = [&](auto& moving_rows, auto& staying_rows) {
    std::erase_if(staying_rows, [&](const auto& row) { return moved(row.time) != row.time; });
    for (auto& row : moving_rows) row.time = moved(row.time);
  };
  part(moving.points, staying.points);
  part(moving.verdicts, staying.verdicts);
  part(moving.records, staying.records);
  moving.put_into(store_, series);
  staying.put_into(store_, series);
}

void Ledger::put_labels(const Tags& tags, const Labels& labels) {
  if (!labels.labels.empty()) {
    put(add_run_series(tags), labels);
  } else if (const auto run = run_series(tags)) {
    erase(*run, labels);
  }
}

}  // namespace tidemark
