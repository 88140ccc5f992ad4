#include "history/store/overlay_store.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

using RowKey = std::tuple<Timestamp, std::string, std::string>;

RowKey key_of(const StoredPoint& point) { return {point.time, {}, {}}; }
RowKey key_of(const StoredVerdict& verdict) { return {verdict.time, verdict.check.suite, verdict.check.key}; }
RowKey key_of(const Record& record) { return {record.time, record.kind, record.name}; }

/// The changes to one table.
template <class Row>
class Layer {
 public:
  void put(SeriesId series, const Row& row) { changes_[series][key_of(row)] = row; }
  void erase(SeriesId series, const Row& row) { changes_[series][key_of(row)].reset(); }

  /// `read_base` takes how many of the newest rows to give.
  template <class Read, class Wanted>
  [[nodiscard]] std::vector<Row> read(SeriesId series, TimeRange range, std::size_t last, const Read& read_base,
                                      const Wanted& wanted) const {
    const auto changed = changes_.find(series);
    if (changed == changes_.end()) return read_base(last);
    std::map<RowKey, Row> merged;
    // Each change hides at most one of the base's rows.
    for (Row& row : read_base(last == k_all ? k_all : last + changed->second.size())) merged[key_of(row)] = row;
    for (const auto& [key, row] : changed->second) {
      merged.erase(key);
      if (row && range.contains(row->time) && wanted(*row)) merged.emplace(key, *row);
    }
    while (last != k_all && merged.size() > last) merged.erase(merged.begin());
    std::vector<Row> rows;
    rows.reserve(merged.size());
    for (auto& [key, row] : merged) rows.push_back(std::move(row));
    return rows;
  }

 private:
  std::map<SeriesId, std::map<RowKey, std::optional<Row>>> changes_;  // Nothing for a row that is erased.
};

constexpr auto k_any_row = [](const auto& /*row*/) { return true; };

class OverlayStore final : public Store {
 public:
  explicit OverlayStore(std::shared_ptr<Store> base) : base_{std::move(base)} {}

  void begin(Access access) override {
    base_->begin(Access::read);
    if (access == Access::write) undo_ = changes_;
  }
  void commit() override {
    undo_.reset();
    base_->commit();
  }
  void rollback() noexcept override {
    if (undo_) changes_ = *std::exchange(undo_, std::nullopt);
    base_->rollback();
  }

  std::vector<Series> find_series(const Metric* metric, const Tags& tags) override {
    std::vector<Series> found = base_->find_series(metric, tags);
    const std::size_t stored = found.size();
    for (const auto& [key, series] : changes_.series) {
      if ((metric == nullptr || key.first == metric->key()) && has_tags(series.tags, tags)) found.push_back(series);
    }
    std::inplace_merge(
        found.begin(), found.begin() + static_cast<std::ptrdiff_t>(stored), found.end(),
        [](const Series& a, const Series& b) {
          if (a.metric == b.metric) return a.tags < b.tags;
          return std::tuple{Metric::named(a.metric).key(), a.tags} < std::tuple{Metric::named(b.metric).key(), b.tags};
        });
    return found;
  }
  std::optional<SeriesId> series_id(const Metric& metric, const Tags& tags) override {
    const auto added = changes_.series.find({metric.key(), tags});
    return added != changes_.series.end() ? added->second.id : base_->series_id(metric, tags);
  }
  SeriesId add_series(const Metric& metric, const Tags& tags) override {
    if (const auto known = series_id(metric, tags)) return *known;
    // No other store gives a negative id, and no two overlays the same, since one may lie on another.
    static std::atomic<SeriesId> last_id = 0;
    const SeriesId id = --last_id;
    added_.insert(id);
    changes_.series[{metric.key(), tags}] = {id, metric.text(), tags};
    return id;
  }

  std::vector<StoredPoint> points(SeriesId series, TimeRange range, std::size_t last) override {
    const auto read = [&](std::size_t count) {
      return is_added(series) ? std::vector<StoredPoint>{} : base_->points(series, range, count);
    };
    return changes_.points.read(series, range, last, read, k_any_row);
  }
  void put_points(SeriesId series, std::span<const StoredPoint> rows) override {
    for (const StoredPoint& point : rows) changes_.points.put(series, point);
  }
  void erase_points(SeriesId series, TimeRange range) override {
    for (const StoredPoint& point : points(series, range, k_all)) changes_.points.erase(series, point);
  }

  std::vector<StoredVerdict> verdicts(SeriesId series, TimeRange range) override {
    const auto read = [&](std::size_t /*count*/) {
      return is_added(series) ? std::vector<StoredVerdict>{} : base_->verdicts(series, range);
    };
    return changes_.verdicts.read(series, range, k_all, read, k_any_row);
  }
  void put_verdict(SeriesId series, const StoredVerdict& verdict) override { changes_.verdicts.put(series, verdict); }
  void erase_verdict(SeriesId series, const StoredVerdict& verdict) override {
    changes_.verdicts.erase(series, verdict);
  }
  void erase_verdicts(SeriesId series, TimeRange range) override {
    for (const StoredVerdict& verdict : verdicts(series, range)) erase_verdict(series, verdict);
  }

  std::vector<Record> records(SeriesId series, const std::optional<std::string>& kind,
                              const std::optional<std::string>& name, TimeRange range, std::size_t last) override {
    const auto read = [&](std::size_t count) {
      return is_added(series) ? std::vector<Record>{} : base_->records(series, kind, name, range, count);
    };
    return changes_.records.read(series, range, last, read, [&](const Record& record) {
      return (!kind || record.kind == *kind) && (!name || record.name == *name);
    });
  }
  void put_record(SeriesId series, const Record& record) override { changes_.records.put(series, record); }
  void erase_record(SeriesId series, const Record& record) override { changes_.records.erase(series, record); }

  Names find_damage() override { return base_->find_damage(); }

 private:
  struct Changes {
    std::map<std::pair<std::string, Tags>, Series> series;
    Layer<StoredPoint> points;
    Layer<StoredVerdict> verdicts;
    Layer<Record> records;
  };

  [[nodiscard]] bool is_added(SeriesId series) const { return added_.contains(series); }

  std::shared_ptr<Store> base_;
  std::set<SeriesId> added_;
  Changes changes_;
  std::optional<Changes> undo_;
};

}  // namespace

std::unique_ptr<Store> overlay_on(std::shared_ptr<Store> base) {
  return std::make_unique<OverlayStore>(std::move(base));
}

}  // namespace tidemark
