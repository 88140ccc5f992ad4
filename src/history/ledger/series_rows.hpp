#pragma once

#include <vector>

#include "history/store/store.hpp"

namespace tidemark {

/// All that one series holds.
struct SeriesRows {
  std::vector<StoredPoint> points{};
  std::vector<StoredVerdict> verdicts{};
  std::vector<Record> records{};

  [[nodiscard]] static SeriesRows of(StoreReader& store, SeriesId series) {
    return {store.points(series, {}, k_all), store.verdicts(series, {}), store.records(series, {}, {}, {}, k_all)};
  }
  [[nodiscard]] bool empty() const { return points.empty() && verdicts.empty() && records.empty(); }

  void put_into(Store& store, SeriesId series) const {
    store.put_points(series, points);
    for (const StoredVerdict& verdict : verdicts) store.put_verdict(series, verdict);
    for (const Record& record : records) store.put_record(series, record);
  }
  /// They must be all of the series' rows.
  void erase_from(Store& store, SeriesId series) const {
    store.erase_points(series, {});
    store.erase_verdicts(series, {});
    for (const Record& record : records) store.erase_record(series, record);
  }
};

}  // namespace tidemark
