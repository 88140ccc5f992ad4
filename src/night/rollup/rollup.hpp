#pragma once

#include "data/engine/engine.hpp"
#include "data/place/written_source.hpp"

namespace tidemark {

struct RollupOptions {
  WrittenSource source{};  ///< For the datasets that name none. Its reading options serve all files.
  std::string destination{};
  std::string repository{};  ///< Empty to record no metrics.
  Tags tags{};
  Duration every{};
  Duration delay{};
  Zone zone{};
  TimeRange range{};  ///< Of the periods' starts. Without a start, each dataset goes on from its last period.
  bool redo = false;
  Timestamp now{};
  EngineOptions engine{};
};

struct RollupResult {
  struct Dataset {
    std::string name;
    std::string table;
    std::size_t periods = 0;
    std::size_t skipped = 0;  ///< Periods that were done before.
    std::size_t rows = 0;
    std::size_t points = 0;
    std::optional<TimeRange> starts{};
  };

  std::vector<Dataset> datasets{};
  Names notices{};
  std::optional<Error> error{};  ///< What stopped the run. The periods before it are stored.
};

/// Runs each complete period in turn, and within it each dataset. Throws UsageError before it runs anything, and Error
/// if it cannot start.
[[nodiscard]] RollupResult run_rollups(const Names& templates, const RollupOptions& options);
/// The number of its datasets. Throws UsageError.
std::size_t lint_template(const std::string& path);

}  // namespace tidemark
