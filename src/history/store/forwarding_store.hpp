#pragma once

#include "history/store/store.hpp"

namespace tidemark {

/// For a store that has transactions of its own, and leaves the rows to another.
class ForwardingStore : public Store {
 public:
  std::vector<Series> find_series(const Metric* metric, const Tags& tags) override {
    return rows().find_series(metric, tags);
  }
  std::optional<SeriesId> series_id(const Metric& metric, const Tags& tags) override {
    return rows().series_id(metric, tags);
  }
  SeriesId add_series(const Metric& metric, const Tags& tags) override { return rows().add_series(metric, tags); }

  std::vector<StoredPoint> points(SeriesId series, TimeRange range, std::size_t last) override {
    return rows().points(series, range, last);
  }
  void put_points(SeriesId series, std::span<const StoredPoint> points) override { rows().put_points(series, points); }
  void erase_points(SeriesId series, TimeRange range) override { rows().erase_points(series, range); }

  std::vector<StoredVerdict> verdicts(SeriesId series, TimeRange range) override {
    return rows().verdicts(series, range);
  }
  void put_verdict(SeriesId series, const StoredVerdict& verdict) override { rows().put_verdict(series, verdict); }
  void erase_verdict(SeriesId series, const StoredVerdict& verdict) override { rows().erase_verdict(series, verdict); }
  void erase_verdicts(SeriesId series, TimeRange range) override { rows().erase_verdicts(series, range); }

  std::vector<Record> records(SeriesId series, const std::optional<std::string>& kind,
                              const std::optional<std::string>& name, TimeRange range, std::size_t last) override {
    return rows().records(series, kind, name, range, last);
  }
  void put_record(SeriesId series, const Record& record) override { rows().put_record(series, record); }
  void erase_record(SeriesId series, const Record& record) override { rows().erase_record(series, record); }

  Names find_damage() override { return rows().find_damage(); }

 private:
  /// What the running transaction works on.
  virtual Store& rows() = 0;
};

}  // namespace tidemark
