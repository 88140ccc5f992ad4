#pragma once

#include <set>

#include "data/place/source_files.hpp"
#include "measure/analyzer/measure.hpp"

namespace tidemark {

/// What is kept of each file of a source, by its canonical path.
using FileStates = std::map<std::string, Node>;

/// Measures a source of many files from what is kept of each, and reads only those that are new or changed.
class IncrementalMeasurer {
 public:
  /// Throws Error if there are no files.
  IncrementalMeasurer(Engine& engine, Source source, MeasureOptions options, FileStates kept);

  /// Nothing for a request that needs a scan of all the files. Throws Error for a faulty file.
  [[nodiscard]] std::vector<std::optional<Measured>> measure(const std::vector<Request>& requests);
  /// The statements for a file that `measure` would read. Reads no more than its first rows.
  [[nodiscard]] Names explain(const std::vector<Request>& requests);

  /// The states that are new, and null for each file that is gone.
  [[nodiscard]] const FileStates& changes() const { return changes_; }
  /// How much was read, and which metrics need everything.
  [[nodiscard]] const Names& notices() const { return notices_; }

 private:
  struct File {
    std::string path;
    std::string identity;
    Node state;
    bool is_small = false;
  };

  [[nodiscard]] Dataset& open(const File& file);
  void scan(File& file, const std::vector<Request>& requests);
  /// Leaves out each file that must be read alone.
  void scan_together(const std::vector<File*>& files, const std::vector<Request>& requests);
  [[nodiscard]] Measured merge(const Request& request);
  [[nodiscard]] MeasureOptions options_of_part() const;
  void note_reading(const char* verb, std::size_t count, const std::vector<Request>& requests);

  Engine& engine_;
  Source source_;
  MeasureOptions options_;
  std::vector<File> files_;
  FileStates changes_;
  Names notices_;
  SourceFiles all_;
  std::unique_ptr<Dataset> data_;  // The file that was opened last.
};

/// Whether the metric can be merged from the states of single files.
[[nodiscard]] bool is_mergeable(const Metric& metric);

}  // namespace tidemark
