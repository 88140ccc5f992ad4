#pragma once

#include <set>

#include "data/engine/engine.hpp"
#include "data/files/parquet_schema.hpp"
#include "data/source/origin.hpp"
#include "data/source/source.hpp"

namespace tidemark {

/// The columns of Parquet files as their writers meant them, where DuckDB reads them otherwise.
class ParquetColumns {
 public:
  /// `paths` are as the engine is given them. Throws QueryError.
  ParquetColumns(Engine& engine, const Names& paths, const ReadingOptions& reading);

  /// With the nested ones.
  [[nodiscard]] const std::vector<Origin::Field>& fields() const { return fields_; }
  /// A subquery of the fields. `options` are further ones of read_parquet, each after a comma.
  [[nodiscard]] std::string table(const std::string& options) const;

 private:
  void describe(Engine& engine);
  void read_null_partitions(Engine& engine, const Names& paths);
  [[nodiscard]] bool may_hold(const char* type) const;
  /// `name` is that of the field that the stored one is, if it is one.
  void mend(const StoredField& stored, const std::string& name, bool int96_are_instants);
  void replace(Origin::Field& field, const std::string& value);

  std::string files_;                 // As a list of SQL.
  bool folders_are_columns_ = false;  // As in country=DE/part.parquet.
  std::set<std::string> mended_;      // The names of such fields.
  Names replaced_;                    // Each an expression AS its column.
  std::vector<Origin::Field> fields_;
};

}  // namespace tidemark
