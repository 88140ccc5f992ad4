#pragma once

#include <optional>

#include "base/interrupt.hpp"
#include "front/app/inputs.hpp"
#include "front/cli/action.hpp"

namespace tidemark {

struct ReportFile {
  std::string format;
  std::string path;
};

/// Throws UsageError if a report there would overwrite a repository, or one of the inputs.
void refuse_to_overwrite(const std::string& path, const Inputs& inputs);

/// Also after a failure, or CI would publish the green report of an earlier run. What goes wrong is added to the reply.
void write_reports(const std::vector<ReportFile>& files, Reply& reply);

/// Takes away an earlier run's report or rows, as far as it can.
void discard(const std::string& path);

/// For as long as a command runs, sees to it that its end by a signal leaves no earlier report standing.
class UnfinishedReports {
 public:
  /// `words` are the command's. Earlier `row_files` go at once.
  UnfinishedReports(const std::vector<ReportFile>& files, const Names& row_files, const Names& words,
                    const Names& operands);

 private:
  std::optional<OnInterrupt> on_interrupt_;
};

}  // namespace tidemark
