#pragma once

#include <map>
#include <optional>

#include "data/place/source_files.hpp"
#include "measure/analyzer/measure.hpp"

namespace tidemark {

/// Small files, measured in one scan and file by file. Opening each alone would cost far more than reading it.
class FileBatch {
 public:
  /// `options` must be those of parts. Throws Error.
  FileBatch(Engine& engine, const SourceFiles& all, const Names& paths, const std::vector<Request>& requests,
            MeasureOptions options);

  [[nodiscard]] Dataset& data() { return data_; }
  /// One for each request. Nothing if the file might read otherwise alone, and so must be measured so.
  [[nodiscard]] std::optional<std::vector<Measured>> results_of(const std::string& path) const;

 private:
  [[nodiscard]] bool is_plain(const std::vector<Request>& requests, const Usage& usage) const;
  void leave_out_files_without_words(const Usage& usage);

  Dataset data_;
  std::map<std::string, std::vector<Measured>> by_file_;
};

}  // namespace tidemark
