#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tidemark/series.hpp"

namespace tidemark {

class Store;

/// Stored history. Several processes may use one repository at once, but one object belongs to one thread.
/// Failures throw Error.
class Repository {
 public:
  struct Sample {
    SeriesKey series;
    Point point;
  };

  /// `location` is `memory:`, a postgresql:// URL, a path that ends in .json, or any other path, for SQLite.
  /// A missing one is an Error.
  [[nodiscard]] static Repository open(const std::string& location);
  [[nodiscard]] static Repository open_or_create(const std::string& location);

  Repository(Repository&& other) noexcept;
  Repository& operator=(Repository&& other) noexcept;
  ~Repository();

  /// Stores all or nothing. The same series and time overwrites, so a retried job cannot count twice.
  /// A value that is not finite is a UsageError.
  void save(std::span<const Sample> samples);
  /// The numbers within `range`, oldest first. An unknown series is empty, since every series has a first run.
  [[nodiscard]] std::vector<Point> history(const SeriesKey& series, TimeRange range = {}) const;
  /// The series that have points and all of `tags`, ordered by metric and tags.
  [[nodiscard]] std::vector<SeriesKey> series(const Tags& tags = {}) const;

 private:
  explicit Repository(std::unique_ptr<Store> store);
  std::unique_ptr<Store> store_;
};

}  // namespace tidemark
