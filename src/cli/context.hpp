#pragma once

#include <optional>

#include "cli/arguments.hpp"
#include "core/location.hpp"
#include "repository/history.hpp"
#include "source/written_source.hpp"

namespace tidemark {

// Interprets the flags that several commands share. Each function throws UsageError.

/// A flag beats the suite of --suite, and the suite beats the environment.
struct Context {
  explicit Context(const Arguments& arguments);
  std::string repository;
  Zone zone;
  Tags tags;
  std::string suite_name;         ///< Empty without --suite.
  std::optional<Duration> every;  ///< The period to which the suite cuts the times of what it measures.
};

[[nodiscard]] VerifyOptions verify_options(const Arguments& arguments);
[[nodiscard]] WrittenSource written_source(const std::string& path, const VerifyOptions& options);
[[nodiscard]] Source source_of(const std::string& path, const VerifyOptions& options);

[[nodiscard]] Zone zone_flag(const Arguments& arguments);
/// A bare date is its whole day.
[[nodiscard]] std::optional<TimeRange> time_flag(const Arguments& arguments, const std::string& flag, const Zone& zone);
[[nodiscard]] TimeRange range_flags(const Arguments& arguments, const Zone& zone);
[[nodiscard]] std::optional<std::size_t> count_flag(const Arguments& arguments, const std::string& flag);
[[nodiscard]] std::string choice_of(const std::string& text, const std::string& name, const Names& words);
[[nodiscard]] std::vector<Metric> metric_flags(const Arguments& arguments, bool analyzers_only = false);

/// Says what there is instead of what was asked for.
[[nodiscard]] std::string what_there_is(Store& store, const HistoryQuery& query);

/// An output that is one sentence for people.
[[nodiscard]] Output summary_output(Node document, const std::string& sentence);

}  // namespace tidemark
