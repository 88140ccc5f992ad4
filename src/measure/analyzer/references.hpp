#pragma once

#include <map>
#include <memory>

#include "measure/analyzer/analyzer.hpp"

namespace tidemark {

/// The datasets that one dataset's metrics name, each opened once.
class References final : public OtherDatasets {
 public:
  /// `date` is for `{date}` in their paths.
  References(Dataset& data, Timestamp now, std::optional<Timestamp> date) : data_{data}, now_{now}, date_{date} {}

  Dataset& rows_of(const std::string& name) override;
  Dataset& where_it_is(const std::string& name) override { return open(name, source_of(name)); }
  Measurement measure(const std::string& name, const Metric& metric) override;
  /// Makes what reading them left out the first dataset's notices.
  void hand_over_notices();

 private:
  [[nodiscard]] Source source_of(const std::string& name) const;
  Dataset& open(const std::string& name, const Source& source);

  Dataset& data_;
  Timestamp now_;
  std::optional<Timestamp> date_;
  std::map<std::pair<std::string, bool>, std::unique_ptr<Dataset>> opened_;  // By name, and whether it is here.
  std::map<std::pair<std::string, std::string>, Measurement> measured_;
};

/// Whether the metric needs the rows in DuckDB, where its source would compute it.
[[nodiscard]] bool needs_rows_here(const Metric& metric, const Source& source);

}  // namespace tidemark
