#pragma once

#include <cstdint>
#include <memory>

#include "measure/profiler/profile_sql.hpp"

namespace tidemark {

/// One row in so many is sampled. It is a power of two, so that a table which grows keeps half of its sample.
[[nodiscard]] std::int64_t sample_rate(double rows, double most_sampled);

/// Takes a night's sample during the scan that counts its rows. It begins with every row, and thins out as they pass.
class SampleTap {
 public:
  SampleTap(Engine& engine, const ProfileSql& sql, double most_sampled);

  /// The scan must compute it.
  [[nodiscard]] const std::string& aggregate() const { return aggregate_; }
  /// Gives the rows as ProfileSql::sample_rows does at the rate for all that have passed, but for their label.
  void replay(const Database::RowReader& visit) const;

 private:
  class Rows;
  std::shared_ptr<Rows> rows_;
  std::string aggregate_;
};

}  // namespace tidemark
