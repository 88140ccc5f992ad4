#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "base/address.hpp"
#include "base/secrets.hpp"
#include "history/ledger/records.hpp"
#include "logic/model/claimant.hpp"
#include "logic/model/series_kind.hpp"

namespace tidemark {

/// One series' points, oldest first.
struct SeriesPoints {
  Tags tags{};
  std::vector<StoredPoint> points{};
};

/// The series of one metric that one writer makes: those with its tags, and one more for each of `by`.
struct SeriesFamily {
  Metric metric{};
  Tags tags{};
  Names by{};
};

/// The repository in the program's own terms, and the only writer outside this folder. It keeps the rules that hold
/// between rows. Every call belongs inside the store's transaction, and a const Ledger only reads.
class Ledger {
 public:
  /// `address` is the store's. Suites' files are remembered relative to it, so that a project's folder can be moved.
  explicit Ledger(Store& store, const Address& address = {});

  [[nodiscard]] StoreReader& rows() const { return store_; }
  /// The series that holds the records of the runs with these tags.
  [[nodiscard]] std::optional<SeriesId> run_series(const Tags& tags) const { return store_.series_id({}, tags); }

  /// Oldest first. Without a series there are none.
  template <class R>
  [[nodiscard]] std::vector<R> all(std::optional<SeriesId> series, TimeRange range = {},
                                   std::size_t last = k_all) const {
    return decoded<R>(series, std::nullopt, range, last);
  }
  template <class R>
  [[nodiscard]] std::vector<R> named(std::optional<SeriesId> series, const std::string& name, TimeRange range = {},
                                     std::size_t last = k_all) const {
    return decoded<R>(series, name, range, last);
  }
  template <class R>
  [[nodiscard]] std::optional<R> latest(std::optional<SeriesId> series, const std::string& name,
                                        TimeRange range = {}) const {
    std::vector<R> found = decoded<R>(series, name, range, 1);
    return found.empty() ? std::nullopt : std::optional{std::move(found[0])};
  }

  [[nodiscard]] SeriesKind kind_of(std::optional<SeriesId> series) const {
    return all<CounterDeclaration>(series).empty() ? SeriesKind::gauge : SeriesKind::counter;
  }

  /// A file's path as records hold it.
  [[nodiscard]] std::string stored_path(const std::string& file) const;
  /// Whether a stored path names a file that still exists, and is not `file`.
  [[nodiscard]] bool is_another_file(const std::string& stored, const std::string& file) const;

  SeriesId add_series(const Metric& metric, const Tags& tags) { return store_.add_series(metric, tags); }
  /// A counter stays one, since not every file that adds to it can say so.
  SeriesId add_series(const Metric& metric, const Tags& tags, SeriesKind kind) {
    const SeriesId series = add_series(metric, tags);
    if (kind == SeriesKind::counter) put(series, CounterDeclaration{});
    return series;
  }
  SeriesId add_run_series(const Tags& tags) { return store_.add_series({}, tags); }

  /// Makes the series the claimant's. Throws UsageError if another suite measures it, or a namesake of other data.
  SeriesId claim(const Metric& metric, const Tags& tags, const Claimant& claimant, Timestamp time);
  /// Adds or overwrites points. No verdict may speak for a value that it never saw, so one on a value that changes is
  /// withdrawn, unless its bounds say the same of the new one.
  void put_points(SeriesId series, std::span<const StoredPoint> points);
  /// Makes `given` all that the family has within `range`, as `claim` and `put_points` would. Returns the series that
  /// had points there and are not given: those go, with their passes and the claimant's other verdicts.
  std::vector<Series> replace(const SeriesFamily& family, TimeRange range, std::span<const SeriesPoints> given,
                              const std::optional<Claimant>& claimant);

  /// Gives all the rows of a series to another. Its own rows at the same keys stay. False if it had none.
  bool move_rows(SeriesId from, SeriesId to);
  /// Gives each row of the series the time that `moved` returns. A row that stays beats one that comes to its key.
  void move_in_time(SeriesId series, const std::function<Timestamp(Timestamp)>& moved);

  /// With the passes that vouch for it.
  void drop_point(SeriesId series, Timestamp time) { drop_points(series, {time, time}, {}, ""); }

  void put(SeriesId series, StoredVerdict verdict) {
    verdict.message = redacted(std::move(verdict.message));
    store_.put_verdict(series, verdict);
  }
  void erase(SeriesId series, const StoredVerdict& verdict) { store_.erase_verdict(series, verdict); }
  template <class R>
  void put(SeriesId series, const R& record) {
    Record encoded = record.encode();
    encoded.body = redacted(std::move(encoded.body));
    store_.put_record(series, encoded);
  }
  template <class R>
  void erase(SeriesId series, const R& record) {
    store_.erase_record(series, record.encode());
  }
  /// In place of any that an earlier run at that time had.
  void put_labels(const Tags& tags, const Labels& labels);

 private:
  template <class R>
  [[nodiscard]] std::vector<R> decoded(std::optional<SeriesId> series, const std::optional<std::string>& name,
                                       TimeRange range, std::size_t last) const {
    std::vector<R> found;
    if (!series) return found;
    for (const Record& record : store_.records(*series, R::k_kind, name, range, last))
      found.push_back(R::decode(record));
    return found;
  }

  bool drop_points(SeriesId series, TimeRange range, std::span<const StoredPoint> kept, const std::string& suite);

  Store& store_;
  std::string home_;
  mutable std::map<std::string, std::string> stored_paths_;  // Each series of a run asks for the same one.
};

}  // namespace tidemark
