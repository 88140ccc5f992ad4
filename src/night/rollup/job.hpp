#pragma once

#include "history/store/store.hpp"
#include "night/rollup/destination.hpp"
#include "night/rollup/rollup.hpp"

namespace tidemark {

/// One dataset of a template, ready to run period by period.
class RollupJob {
 public:
  /// Throws UsageError for a mistake in it.
  RollupJob(RollupSpec spec, Engine& engine, Misfit& misfit);
  RollupJob(const RollupJob&) = delete;
  RollupJob& operator=(const RollupJob&) = delete;
  ~RollupJob() = default;

  [[nodiscard]] const RollupSpec& spec() const { return spec_; }
  [[nodiscard]] const RollupResult::Dataset& summary() const { return summary_; }
  [[nodiscard]] Names notices() const;

  void connect(Database& destination) { table_.emplace(destination, spec_, summary_.table); }
  [[nodiscard]] std::optional<Period> last_period() { return table_->last_period(); }
  [[nodiscard]] std::optional<Timestamp> first_gap() { return table_->first_gap(); }
  /// Does the period, unless it is done. `store` may be null. Throws Error.
  void run(Period period, const std::function<Database&()>& source, Store* store, const RollupOptions& options);

 private:
  [[nodiscard]] std::string setting(const std::string& param);
  [[nodiscard]] PulledRows read(Database& source, Period period);
  [[nodiscard]] Value stored(const Definition& field, const Value& value, std::string& text);

  RollupSpec spec_;
  Engine& engine_;
  Misfit& misfit_;
  bool details_ = false;
  std::optional<ResultTable> table_;
  RollupResult::Dataset summary_;
  std::map<std::string, std::size_t> infinite_;  // By field.
  std::size_t collisions_ = 0;
  std::size_t source_rows_ = 0;
};

}  // namespace tidemark
