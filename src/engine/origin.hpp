#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace tidemark {

enum class Format { delimited, json, parquet, table };

/// Where a dataset's rows come from.
class Origin {
 public:
  struct Field {
    std::string name;
    std::string type;  ///< DuckDB's. Empty for text whose kind is to be guessed.
  };

  virtual ~Origin() = default;

  [[nodiscard]] virtual Format format() const = 0;
  /// For messages.
  [[nodiscard]] virtual const std::string& name() const = 0;
  [[nodiscard]] virtual const std::vector<Field>& fields() const = 0;
  /// A subquery whose columns are `fields`.
  [[nodiscard]] virtual std::string table() const = 0;

  [[nodiscard]] virtual char delimiter() const { return ','; }
  /// Whether reading the rows again costs next to nothing.
  [[nodiscard]] virtual bool is_small() const { return false; }
  /// How many values each column has, by its name in lower case, where that is known without a scan.
  [[nodiscard]] virtual std::map<std::string, double> stated_counts(Engine& /*engine*/) const { return {}; }
  /// Throws Error if a query failed because a file is faulty. Returns true if it mended the cause, so that a query on
  /// the new `table` may succeed, and false if the origin is not to blame.
  virtual bool recover(const QueryError& /*failure*/) { return false; }
};

}  // namespace tidemark
