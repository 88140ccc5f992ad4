#pragma once

#include <map>
#include <tuple>
#include <utility>

#include "history/store/store.hpp"

namespace tidemark {

/// Keeps everything in this process. The JSON store is one of these, loaded from a file and written back.
class MemoryStore : public Store {
 public:
  void begin(Access access) override;
  void commit() override;
  void rollback() noexcept override;

  std::vector<Series> find_series(const Metric* metric, const Tags& tags) override;
  std::optional<SeriesId> series_id(const Metric& metric, const Tags& tags) override;
  SeriesId add_series(const Metric& metric, const Tags& tags) override;

  std::vector<StoredPoint> points(SeriesId series, TimeRange range, std::size_t last) override;
  void put_points(SeriesId series, std::span<const StoredPoint> points) override;
  void erase_points(SeriesId series, TimeRange range) override;

  std::vector<StoredVerdict> verdicts(SeriesId series, TimeRange range) override;
  void put_verdict(SeriesId series, const StoredVerdict& verdict) override;
  void erase_verdict(SeriesId series, const StoredVerdict& verdict) override;
  void erase_verdicts(SeriesId series, TimeRange range) override;

  std::vector<Record> records(SeriesId series, const std::optional<std::string>& kind,
                              const std::optional<std::string>& name, TimeRange range, std::size_t last) override;
  void put_record(SeriesId series, const Record& record) override;
  void erase_record(SeriesId series, const Record& record) override;

  Names find_damage() override { return {}; }

 protected:
  /// Empties every series. Their ids stay valid.
  void clear();
  /// Whether anything was put or erased since the last call.
  bool take_changed() { return std::exchange(changed_, false); }

 private:
  /// Ordered by time and then by the rest of the key.
  template <class Row>
  using Rows = std::map<std::tuple<Timestamp, std::string, std::string>, Row>;

  struct Entry {
    Series series;
    Rows<StoredPoint> points{};
    Rows<StoredVerdict> verdicts{};
    Rows<Record> records{};
  };
  struct Contents {
    std::map<std::pair<std::string, Tags>, SeriesId> ids;
    std::vector<Entry> entries;
  };

  Entry& read(SeriesId series) { return contents_.entries.at(static_cast<std::size_t>(series)); }
  Entry& change(SeriesId series);

  Contents contents_;
  std::optional<Contents> undo_;
  bool changed_ = false;
};

}  // namespace tidemark
