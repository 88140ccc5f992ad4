#include "history/store/memory_store.hpp"

#include <algorithm>

#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

template <class Rows>
auto bounds_of(Rows& rows, TimeRange range) {
  const auto first = rows.lower_bound({range.from, {}, {}});
  if (range.to < range.from) return std::pair{first, first};
  return std::pair{first, range.to == Timestamp::max() ? rows.end() : rows.lower_bound({range.to + k_instant, {}, {}})};
}

template <class Rows, class Wanted>
auto select(const Rows& rows, TimeRange range, std::size_t last, const Wanted& wanted) {
  std::vector<typename Rows::mapped_type> found;
  for (auto [first, next] = bounds_of(rows, range); next != first && (last == k_all || found.size() < last);) {
    if (wanted((--next)->second)) found.push_back(next->second);
  }
  std::ranges::reverse(found);
  return found;
}

template <class Rows>
void erase_range(Rows& rows, TimeRange range) {
  const auto [first, end] = bounds_of(rows, range);
  rows.erase(first, end);
}

constexpr auto k_every_row = [](const auto& /*row*/) { return true; };

}  // namespace

void MemoryStore::begin(Access access) {
  if (access == Access::write) undo_ = contents_;
}

void MemoryStore::commit() { undo_.reset(); }

void MemoryStore::rollback() noexcept {
  if (undo_) contents_ = std::move(*undo_);
  undo_.reset();
}

void MemoryStore::clear() {
  for (Entry& entry : contents_.entries) entry = {entry.series};
}

MemoryStore::Entry& MemoryStore::change(SeriesId series) {
  changed_ = true;
  return read(series);
}

std::vector<Series> MemoryStore::find_series(const Metric* metric, const Tags& tags) {
  std::vector<Series> found;
  auto next = metric != nullptr ? contents_.ids.lower_bound({metric->key(), {}}) : contents_.ids.begin();
  for (; next != contents_.ids.end() && (metric == nullptr || next->first.first == metric->key()); ++next) {
    if (has_tags(next->first.second, tags)) found.push_back(read(next->second).series);
  }
  return found;
}

std::optional<SeriesId> MemoryStore::series_id(const Metric& metric, const Tags& tags) {
  const auto found = contents_.ids.find({metric.key(), tags});
  return found == contents_.ids.end() ? std::nullopt : std::optional{found->second};
}

SeriesId MemoryStore::add_series(const Metric& metric, const Tags& tags) {
  const auto [entry, is_new] =
      contents_.ids.try_emplace({metric.key(), tags}, static_cast<SeriesId>(contents_.entries.size()));
  if (is_new) contents_.entries.push_back({{entry->second, metric.text(), tags}});
  return entry->second;
}

std::vector<StoredPoint> MemoryStore::points(SeriesId series, TimeRange range, std::size_t last) {
  return select(read(series).points, range, last, k_every_row);
}

void MemoryStore::put_points(SeriesId series, std::span<const StoredPoint> points) {
  for (const StoredPoint& point : points) change(series).points[{point.time, {}, {}}] = point;
}

void MemoryStore::erase_points(SeriesId series, TimeRange range) { erase_range(change(series).points, range); }

std::vector<StoredVerdict> MemoryStore::verdicts(SeriesId series, TimeRange range) {
  return select(read(series).verdicts, range, k_all, k_every_row);
}

void MemoryStore::put_verdict(SeriesId series, const StoredVerdict& verdict) {
  change(series).verdicts[{verdict.time, verdict.check.suite, verdict.check.key}] = verdict;
}

void MemoryStore::erase_verdict(SeriesId series, const StoredVerdict& verdict) {
  change(series).verdicts.erase({verdict.time, verdict.check.suite, verdict.check.key});
}

void MemoryStore::erase_verdicts(SeriesId series, TimeRange range) { erase_range(change(series).verdicts, range); }

std::vector<Record> MemoryStore::records(SeriesId series, const std::optional<std::string>& kind,
                                         const std::optional<std::string>& name, TimeRange range, std::size_t last) {
  return select(read(series).records, range, last, [&](const Record& record) {
    return (!kind || record.kind == *kind) && (!name || record.name == *name);
  });
}

void MemoryStore::put_record(SeriesId series, const Record& record) {
  change(series).records[{record.time, record.kind, record.name}] = record;
}

void MemoryStore::erase_record(SeriesId series, const Record& record) {
  change(series).records.erase({record.time, record.kind, record.name});
}

}  // namespace tidemark
