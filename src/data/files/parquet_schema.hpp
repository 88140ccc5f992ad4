#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/engine/engine.hpp"
#include "data/lake/snapshot.hpp"

namespace tidemark {

/// A column of a Parquet file, or a part of one, as its footer has it.
struct StoredField {
  using Shape = LakeColumn::Shape;
  /// What DuckDB's type does not tell.
  enum class Quirk {
    none,
    int96,                ///< An old timestamp, which cannot say that it is an instant.
    nanosecond_instants,  ///< DuckDB cuts them to microseconds.
    misread_decimals      ///< Of more than 38 digits. DuckDB makes doubles of them, but only those of 32 bytes rightly.
  };

  std::string name{};
  std::optional<std::int64_t> id{};
  Shape shape = Shape::scalar;
  std::string type{};  ///< DuckDB's, for a scalar.
  Quirk quirk = Quirk::none;
  std::vector<StoredField> parts{};  ///< As a LakeColumn has them.

  bool operator==(const StoredField&) const = default;
  /// Whether it or any part of it has that.
  [[nodiscard]] bool has(Quirk wanted) const;
};

/// The files that agree in their columns.
struct FileFamily {
  std::vector<StoredField> columns{};
  std::vector<std::size_t> files{};  ///< Their places among the paths.
};

/// Reads each file's footer. `paths` are as the engine is given them. Throws QueryError.
[[nodiscard]] std::vector<FileFamily> read_schemas(Engine& engine, const Names& paths);

}  // namespace tidemark
