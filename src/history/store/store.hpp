#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "logic/model/check_id.hpp"
#include "logic/model/metric.hpp"
#include "logic/model/reason.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

/// Valid in one store, from the transaction that gave it on, unless that is rolled back.
using SeriesId = std::int64_t;

struct Series {
  SeriesId id = 0;
  std::string metric{};  ///< As first spelt. Empty for a series that only holds records about a run.
  Tags tags{};
};

struct StoredPoint {
  Timestamp time{};
  double value = k_no_value;
  std::string structure{};  ///< JSON, in place of `value`.
};

/// What a check said of a series at a time. It exists also where there is no point.
struct StoredVerdict {
  Timestamp time{};
  CheckId check{};
  std::string check_name{};
  Status status = Status::pass;
  Reason reason = Reason::within;
  double value = k_no_value;  ///< What was held against the bounds. For a drift, that is not the point.
  double expected = k_no_value;
  double lower = -k_infinity;
  double upper = k_infinity;
  std::optional<double> score{};
  std::string message{};
};

/// Any other state, keyed by series, kind, name and time. The kinds are in records.hpp.
struct Record {
  std::string kind{};
  std::string name{};
  Timestamp time{};
  std::string body = "{}";  ///< JSON.
};

constexpr std::size_t k_all = 0;
/// Of all the kinds of store. docs/repositories.md describes it.
constexpr std::size_t k_format_version = 3;

enum class Access { read, write };

/// All times before `time`.
[[nodiscard]] inline TimeRange before(Timestamp time) {
  return {.to = time == Timestamp::min() ? time : time - k_instant};
}

/// What can be read of a Store. Reads give rows oldest first, and `last` keeps the newest so many.
class StoreReader {
 public:
  virtual ~StoreReader() = default;

  /// The series that have all of `tags`, and the metric if one is given, ordered by metric and tags.
  [[nodiscard]] virtual std::vector<Series> find_series(const Metric* metric, const Tags& tags) = 0;
  /// The series with just these tags.
  [[nodiscard]] virtual std::optional<SeriesId> series_id(const Metric& metric, const Tags& tags) = 0;
  [[nodiscard]] virtual std::vector<StoredPoint> points(SeriesId series, TimeRange range, std::size_t last) = 0;
  [[nodiscard]] virtual std::vector<StoredVerdict> verdicts(SeriesId series, TimeRange range) = 0;
  /// Of one kind and name, or of all where that is not given.
  [[nodiscard]] virtual std::vector<Record> records(SeriesId series, const std::optional<std::string>& kind,
                                                    const std::optional<std::string>& name, TimeRange range,
                                                    std::size_t last) = 0;
};

/// The one seam to storage. Every call but `begin` belongs inside a Transaction. Failures throw Error.
/// Putting a row with a stored key replaces it. Code outside this folder writes through a Ledger.
class Store : public StoreReader {
 public:
  /// A reader sees one state throughout. A writer also waits for other writers, and keeps them out. A store of an
  /// earlier format is migrated within a writer's transaction, and never by a reader.
  virtual void begin(Access access) = 0;
  virtual void commit() = 0;
  virtual void rollback() noexcept = 0;

  /// As `series_id`, but made if there is none.
  virtual SeriesId add_series(const Metric& metric, const Tags& tags) = 0;
  virtual void put_points(SeriesId series, std::span<const StoredPoint> points) = 0;
  virtual void erase_points(SeriesId series, TimeRange range) = 0;
  virtual void put_verdict(SeriesId series, const StoredVerdict& verdict) = 0;
  virtual void erase_verdict(SeriesId series, const StoredVerdict& verdict) = 0;
  virtual void erase_verdicts(SeriesId series, TimeRange range) = 0;
  virtual void put_record(SeriesId series, const Record& record) = 0;
  virtual void erase_record(SeriesId series, const Record& record) = 0;

  /// That in which the rows were when this transaction began. `open_store` gives no store that has an earlier one.
  [[nodiscard]] virtual std::size_t found_format() const { return k_format_version; }

  /// What the user should know of the state in which the last transaction found it.
  [[nodiscard]] virtual Names notices() const { return {}; }

  /// Looks through the whole store, and returns what is damaged.
  [[nodiscard]] virtual Names find_damage() = 0;
};

/// Rolls back unless committed.
class Transaction {
 public:
  Transaction(Store& store, Access access) : store_{&store} { store.begin(access); }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction() {
    if (store_ != nullptr) store_->rollback();
  }
  void commit() {
    store_->commit();
    store_ = nullptr;
  }

 private:
  Store* store_;
};

}  // namespace tidemark
