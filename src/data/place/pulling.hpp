#pragma once

#include "data/database/database.hpp"
#include "data/engine/scratch_table.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// A query's result, copied into the engine.
struct PulledRows {
  DbColumns columns;
  std::unique_ptr<TableWriter> table;

  /// A column's index, without regard to case. Throws Error at `where` unless there is just one.
  [[nodiscard]] std::size_t find(const std::string& name, const Location& where) const;
};

/// Streams the rows, without the null values of `reading`, which would make a column of numbers text. Throws Error.
[[nodiscard]] PulledRows pull_rows(Database& database, const std::string& sql, ValueRow parameters, Engine& engine,
                                   const ReadingOptions& reading = {},
                                   LongIntegers long_integers = LongIntegers::rounded);

}  // namespace tidemark
