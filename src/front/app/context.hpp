#pragma once

#include <functional>
#include <map>
#include <optional>

#include "base/time.hpp"
#include "data/engine/engine.hpp"
#include "data/place/table_set.hpp"
#include "data/place/written_source.hpp"
#include "history/ledger/history.hpp"

namespace tidemark {

// The options that several commands share, and what they mean. Each member is the flag of its name, and an empty one
// was not given. Each function throws UsageError.

struct RepositoryOptions {
  std::string repository{};
  std::string suite{};
  std::string timezone{};
  Tags tags{};
};

struct RangeOptions {
  std::string from{};
  std::string to{};
};

/// How data is read. The public VerifyOptions has the same members.
struct DataOptions {
  std::map<std::string, Names> reading_options{};
  std::string memory_limit{};
  std::size_t threads = 0;
  std::optional<Millis> timeout{};
  std::function<void(double)> progress{};

  [[nodiscard]] EngineOptions engine() const { return {memory_limit, threads, progress, timeout}; }
  [[nodiscard]] WrittenSource written_source(const std::string& path) const;
  [[nodiscard]] Source source(const std::string& path) const { return written_source(path).locate({}); }
};

/// A flag beats the suite of --suite, and the suite beats the environment.
struct Context {
  Context(const RepositoryOptions& options, Timestamp clock);

  /// Nothing for an empty text. A bare date is its whole day.
  [[nodiscard]] std::optional<TimeRange> time(const std::string& text, const std::string& flag) const;
  [[nodiscard]] TimeRange range(const RangeOptions& options) const;

  Timestamp now;
  Address repository;
  Zone zone;
  Tags tags;
  std::string suite_name;          ///< Empty without --suite.
  std::optional<TableSet> tables;  ///< Of the suite, if it has many.
  std::optional<Duration> every;   ///< The period to which the suite cuts the times of what it measures.
};

/// That of --by, or else the user's name. Empty if the system knows none.
[[nodiscard]] std::string author(const std::string& given);

[[nodiscard]] Zone parse_zone(const std::string& timezone);
[[nodiscard]] TimeRange parse_range(const RangeOptions& options, const Zone& zone, Timestamp now);
[[nodiscard]] std::vector<Metric> parse_metrics(const Names& texts);
/// As `parse_metrics`, but a recorded name is a mistake.
[[nodiscard]] std::vector<Metric> parse_analyzers(const Names& texts);

/// Says what there is instead of what was asked for.
[[nodiscard]] std::string what_there_is(StoreReader& store, const HistoryQuery& query);

}  // namespace tidemark
