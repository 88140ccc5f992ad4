#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "measure/analyzer/analyzer.hpp"
#include "measure/analyzer/references.hpp"
#include "measure/analyzer/slicing.hpp"

namespace tidemark {

constexpr std::size_t k_max_segments = 10'000;
constexpr std::size_t k_max_groups = 2'000'000;  ///< Periods times segments.

struct Request {
  Metric metric;
  Names by{};                  ///< One value for each combination of these columns' values.
  bool is_for_duckdb = false;  ///< Its SQL is, whichever engine has the rows.
};

struct Group {
  Timestamp period{};  ///< The epoch, without a Slicing.
  Names segment{};     ///< One label for each `by` column. That of a null is empty.

  [[nodiscard]] bool operator==(const Group& other) const = default;
  [[nodiscard]] bool operator<(const Group& other) const {
    return std::tie(period, segment) < std::tie(other.period, other.segment);
  }
};

struct Measured {
  std::optional<Error> error{};           ///< Why the metric could not be measured at all.
  std::map<Group, Measurement> groups{};  ///< Those that have rows.
  Measurement of_no_rows{};

  [[nodiscard]] const Measurement& at(const Group& group) const {
    const auto found = groups.find(group);
    return found == groups.end() ? of_no_rows : found->second;
  }
};

struct MeasureOptions {
  Timestamp now{};                  ///< For freshness.
  std::optional<Timestamp> date{};  ///< For `{date}` in the path of a second dataset.
  std::optional<Slicing> slicing{};
  /// For patterns: the rows tell all that happened up to here.
  Timestamp complete_through = Timestamp::max();
  bool of_part = false;  ///< Gives each group's mergeable state, as a structure, in place of its value.
  bool by_file = false;  ///< Adds the file, as `k_file_column` has it, to each segment.
};

struct Job;

/// Measures metrics on one dataset, in as few scans as they allow.
class Measurer {
 public:
  Measurer(Dataset& data, MeasureOptions options);

  /// One result for each request. One metric's error spares the others; a faulty file or time column throws Error.
  [[nodiscard]] std::vector<Measured> measure(const std::vector<Request>& requests);
  /// The statements that `measure` would run. Throws Error for any metric that cannot be measured.
  [[nodiscard]] Names explain(const std::vector<Request>& requests);
  /// As `measure` binds it, which must have settled the kinds of its columns. Throws Error.
  [[nodiscard]] Job bind(const Metric& metric);

  /// The same for a copy of the rows, where a database computes the metrics. Otherwise itself.
  [[nodiscard]] Measurer& here();
  [[nodiscard]] Dataset& data() const { return data_; }

 private:
  [[nodiscard]] bool needs_copy(const Request& request) const;
  [[nodiscard]] std::vector<Measured> measure_together(const std::vector<Request>& requests);

  Dataset& data_;
  MeasureOptions options_;
  References references_;
  Surroundings surroundings_;
  std::unique_ptr<Dataset> copy_;
  std::unique_ptr<Measurer> of_copy_;
};

}  // namespace tidemark
