#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/value.hpp"
#include "data/engine/engine.hpp"

namespace tidemark {

/// A table of the engine's that is dropped with this object. It spills to disk past the memory limit.
/// Its `rowid` counts its rows in the order in which they came.
class ScratchTable {
 public:
  ScratchTable(Engine& engine, const std::string& select, ValueRow parameters = {});
  ScratchTable(const ScratchTable&) = delete;
  ScratchTable& operator=(const ScratchTable&) = delete;
  ~ScratchTable();

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  Engine& engine_;
  std::string name_;
};

/// From the narrowest to the widest.
enum class CellStorage { integer, real, text };
/// DuckDB's.
[[nodiscard]] const char* type_name(CellStorage storage);

/// What becomes of a column that has fractions, and whole numbers that a double cannot hold.
enum class LongIntegers { rounded, as_text };

/// Fills a scratch table row by row. Its columns are c0, c1 and so on, and each widens to hold what it is given, since
/// SQLite's columns may hold anything.
class TableWriter {
 public:
  TableWriter(Engine& engine, std::vector<CellStorage> columns, LongIntegers long_integers = LongIntegers::rounded);
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  ~TableWriter();

  /// Throws Error for text that is not UTF-8.
  void add(ValueRow row);
  /// Makes the rows visible, and returns the table's name.
  const std::string& flush();
  [[nodiscard]] CellStorage storage(std::size_t column) const { return columns_[column]; }
  /// Whether it is text only so that no digit is lost.
  [[nodiscard]] bool holds_only_numbers(std::size_t column) const { return !seen_[column].text; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  class Batch;
  void widen(std::size_t column, CellStorage storage);

  Engine& engine_;
  std::vector<CellStorage> columns_;
  struct Seen {
    bool long_integer = false;
    bool text = false;
  };
  std::vector<Seen> seen_;
  LongIntegers long_integers_;
  ScratchTable table_;
  std::unique_ptr<Batch> batch_;
  std::size_t size_ = 0;
};

}  // namespace tidemark
