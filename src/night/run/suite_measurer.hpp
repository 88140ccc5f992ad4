#pragma once

#include <future>
#include <memory>
#include <optional>

#include "config/suite/wildcards.hpp"
#include "measure/analyzer/planner.hpp"
#include "night/run/run.hpp"
#include "night/run/run_request.hpp"
#include "night/run/whole_table.hpp"

namespace tidemark {

/// What a watch hands on from one night's measuring to the next.
struct CarriedRules {
  RuleBook of_rows{};
  Breaches of_table{};
};
/// By the key of each watch's id.
using RuleBooks = std::map<std::string, CarriedRules>;

/// A suite, with the engine that has checked its SQL and will measure it. The engine starts on first use.
class SuiteMeasurer {
 public:
  /// Throws ManyMistakes.
  SuiteMeasurer(const std::string& path, const RunRequest& request);
  SuiteMeasurer(Suite suite, const RunRequest& request);

  [[nodiscard]] const Suite& suite() const { return suite_; }
  [[nodiscard]] Suite& suite() { return suite_; }
  [[nodiscard]] const Selection& selection() const { return selection_; }
  /// Whether any selected check has values of its own, rather than stored ones.
  [[nodiscard]] bool reads_data() const;
  Engine& engine();

  /// Changes the suite's checks, once. `measure` does so by the data's columns, unless it has been done.
  void expand_wildcards(const MetricsOf& metrics_of);
  /// The same by the columns of the data that `options` name. Throws Error.
  void expand_wildcards(const MeasureOptions& options);

  /// Those of the night before the first that is measured. Each `measure` hands them on to the next.
  void start_from(RuleBooks rules) { next_rules_ = std::move(rules); }
  /// The same where that night is still being measured. They are waited for when they are needed.
  void start_from(std::shared_future<RuleBooks> rules) { awaited_rules_ = std::move(rules); }
  [[nodiscard]] RuleBooks& next_rules();
  /// Measures the same checks with an engine of its own, on another thread. This one must outlive it.
  [[nodiscard]] std::unique_ptr<SuiteMeasurer> helper(std::size_t helpers) const;
  [[nodiscard]] const EngineOptions& engine_options() const { return engine_options_; }

  /// Measures all the selected checks together. Throws Error if the source cannot be read.
  /// With `kept`, an incremental source's files are read only where that lacks them.
  [[nodiscard]] Measurements measure(const MeasureOptions& options, std::optional<FileStates> kept = {});
  /// After a `measure` of many periods: gives each watch's `night` what only the newest one can have.
  void look_beyond(Timestamp night, Measurements& measurements);
  /// The statements that `measure` would run for the analyzers.
  [[nodiscard]] Names explain(const MeasureOptions& options, FileStates kept);
  // For a closer look at the data that was measured last. The suite must have a source.
  Dataset& data();
  /// Those that a watch has held it to.
  [[nodiscard]] RuleBook rules_held(const CheckId& watch) const;
  [[nodiscard]] const Breaches& breaches_of(const CheckId& watch) { return next_rules_[watch.key].of_table; }
  WholeTable& whole_table();
  [[nodiscard]] const std::optional<Slicing>& slicing() const { return options_.slicing; }
  /// Which a check of the whole table has none of.
  [[nodiscard]] std::optional<Slicing> slicing_of(const Check& check) const {
    return check.is_of_whole_table ? std::nullopt : slicing();
  }
  /// Throws Error.
  [[nodiscard]] Job bind(const Metric& metric);

  /// Where the rows are in DuckDB, which for a database means a copy of them.
  Measurer& measurer_here() { return measurer().here(); }

  /// Gives back the engine and its memory, unless the data could not be read again. What needs them opens them anew.
  void rest();

  /// Warnings about the suite, and what reading its source left out.
  [[nodiscard]] Names notices() const;

 private:
  /// The analyzers' requests, first those of the leaves, and then those that checks report.
  struct Requests {
    std::vector<Request> requests;
    std::vector<const Leaf*> leaves;
    std::vector<const ReportedMetric*> reported;
  };

  void select(const RunRequest& request);
  void select_checks();
  void open(const MeasureOptions& options, std::optional<FileStates> kept);
  [[nodiscard]] Names reading_notices() const;
  enum class Rows { of_period, all };
  [[nodiscard]] Requests requests(Rows rows) const;
  void take(const Requests& wanted, std::vector<Measured> results, Measurements& measurements) const;
  [[nodiscard]] std::vector<Measured> measure_all(const std::vector<Request>& requests);
  [[nodiscard]] PatternCount count_rows(const Check& check);
  [[nodiscard]] Watched profile(const Check& check);
  void look_beyond(const Check& check, Timestamp night, Profile& profile);
  [[nodiscard]] ProfileOptions profile_options(const Check& check);
  Measurer& measurer();

  Suite suite_;
  Selection selection_{suite_};
  Names only_;
  bool has_wildcards_ = false;
  EngineOptions engine_options_;
  MeasureOptions options_;
  bool needs_every_column_ = false;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<IncrementalMeasurer> incremental_;
  std::unique_ptr<Dataset> data_;
  std::unique_ptr<Measurer> measurer_;
  std::unique_ptr<WholeTable> whole_table_;
  Names notices_;
  std::map<std::string, RuleBook> held_rules_;
  RuleBooks next_rules_;
  std::shared_future<RuleBooks> awaited_rules_;
};

}  // namespace tidemark
