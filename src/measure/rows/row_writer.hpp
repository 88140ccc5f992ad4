#pragma once

#include <string>
#include <vector>

#include "data/engine/engine.hpp"

namespace tidemark {

/// One column of a file of rows, as SQL for each format.
struct OutputColumn {
  std::string name;
  std::string value;  ///< For Parquet: of the narrowest type that loses nothing of any cell.
  std::string json;   ///< The text of a JSON value, in which a NaN may still be bare.
  std::string text;   ///< For CSV.

  /// One whose type is known.
  [[nodiscard]] static OutputColumn typed(std::string name, const std::string& value);
};

struct OutputRows {
  std::vector<OutputColumn> columns{};
  std::string from{};  ///< What follows the columns of a SELECT.
  /// SQL for a whole JSON object, in place of the first so many columns. Empty if there is none.
  std::string record{};
  std::size_t columns_in_record = 0;
};

/// Whether its ending names a format for rows.
[[nodiscard]] bool is_row_file(const std::string& path);
/// Throws UsageError if it does not.
void require_row_format(const std::string& path);
/// Whether the format tells numbers from text.
[[nodiscard]] bool has_types(const std::string& path);

/// Writes to `path`, in the format that the ending of `name` says. Returns notices. Throws Error.
[[nodiscard]] Names write_row_file(Engine& engine, const OutputRows& rows, const std::string& name,
                                   const std::string& path);

}  // namespace tidemark
