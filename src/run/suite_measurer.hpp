#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analyzer/incremental.hpp"
#include "judge/pattern_counts.hpp"
#include "suite/suite.hpp"
#include "tidemark/verify.hpp"

namespace tidemark {

/// A suite, with the engine that has checked its SQL and will measure it. The engine starts on first use.
class SuiteMeasurer {
 public:
  /// Throws ManyMistakes.
  SuiteMeasurer(const std::string& path, const VerifyOptions& options, Notify notify,
                const std::string& time_column = {});

  [[nodiscard]] const Suite& suite() const { return suite_; }
  /// The checks that --only leaves.
  [[nodiscard]] const std::vector<const Check*>& checks() const { return checks_; }

  /// Measures all the checks' metrics together. Throws Error if the source cannot be read.
  /// With `kept`, an incremental source's files are read only where that lacks them.
  void measure(const MeasureOptions& options, std::optional<FileStates> kept = {});
  /// The statements that `measure` would run for the analyzers.
  [[nodiscard]] Names explain(const MeasureOptions& options, FileStates kept);
  /// What `measure` has for the repository to keep.
  [[nodiscard]] FileStates file_changes() const { return incremental_ ? incremental_->changes() : FileStates{}; }
  [[nodiscard]] const Measured& measured(const Leaf& leaf) const {
    return leaf.pattern ? counts_.at(&leaf).measured : measured_.at(&leaf);
  }
  /// Counts a pattern over stored points, so that it is `measured` too. Throws CheckError.
  const PatternCount& count_stored(const CheckContext& context, const CursorId& cursor_name,
                                   std::span<const Unsaved> unsaved);
  [[nodiscard]] Names examples(const Check& check, const Tags& tags);
  /// Warnings about the suite, and what reading its source left out.
  [[nodiscard]] Names notices() const;

 private:
  Engine& engine();
  Dataset& data();
  Measurer& measurer();
  /// The analyzers' requests, each with its test in `tests`.
  std::vector<Request> start(const MeasureOptions& options, std::optional<FileStates> kept,
                             std::vector<const Leaf*>& leaves);
  void count_rows(const Check& check);

  Suite suite_;
  EngineOptions engine_options_;
  std::vector<const Check*> checks_;
  MeasureOptions options_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<IncrementalMeasurer> incremental_;
  std::unique_ptr<Dataset> data_;
  std::unique_ptr<Measurer> measurer_;
  std::map<const Leaf*, Measured> measured_;
  std::map<const Leaf*, PatternCount> counts_;
  Names notices_;
};

/// Loads each file, and throws the mistakes of all of them together. An --only that names no check is one too.
[[nodiscard]] std::vector<std::unique_ptr<SuiteMeasurer>> load_suites(const Names& paths, const VerifyOptions& options,
                                                                      Notify notify,
                                                                      const std::string& time_column = {});

[[nodiscard]] EngineOptions engine_options(const VerifyOptions& options);
/// The reading options as a suite's `source` would hold them.
[[nodiscard]] Node reading_options_node(const VerifyOptions& options);

}  // namespace tidemark
