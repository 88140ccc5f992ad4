#pragma once

#include <atomic>
#include <fstream>
#include <memory>

#include "measure/rows/row_writer.hpp"

namespace tidemark {

/// A CSV file of rows, in which no cell is a formula to a spreadsheet.
class CsvRows {
 public:
  /// Writes the header to `path`. Messages call the file `name`.
  CsvRows(std::string name, const std::string& path, std::vector<OutputColumn> columns);

  /// SQL for a row's line, which the engine's threads make. It must be evaluated only for the lines that are added.
  [[nodiscard]] std::string line_sql(Engine& engine) const;
  void add(std::string_view line);
  [[nodiscard]] std::size_t rows() const { return rows_; }
  /// Returns notices. Throws Error.
  [[nodiscard]] Names finish();

 private:
  std::string name_;
  std::vector<OutputColumn> columns_;
  std::ofstream output_;
  std::size_t rows_ = 0;
  std::shared_ptr<std::atomic<std::size_t>> guarded_cells_ = std::make_shared<std::atomic<std::size_t>>(0);
};

}  // namespace tidemark
