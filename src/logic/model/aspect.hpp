#pragma once

#include <string_view>

namespace tidemark {

/// What a failure says is wrong with the data. It decides which failures can have one cause.
enum class Aspect {
  values,         ///< What the cells are like, which more or fewer rows may change too.
  defect,         ///< Cells are wrong in a way that no loss or repeat of rows explains.
  structure,      ///< A column came, went, changed its kind or traded places.
  age,            ///< As `values`, but it grows by itself for as long as the fault lasts.
  rows,           ///< There are too many or too few, or they are old ones.
  repeated_rows,  ///< Some rows equal others.
  keys,           ///< What should be there once is missing or repeated.
  lost_value,     ///< A usual value of a column has all but vanished.
  new_value,      ///< Another has taken over.
  past_rows,      ///< Earlier periods have lost or gained rows.
  past_cells,     ///< Their cells have changed, or no longer do.
  orphans,        ///< Rows name a parent that another table lacks.
  childless,      ///< Parents in another table have no rows here.
  totals,         ///< Their totals are not those of their rows here.
};

[[nodiscard]] constexpr bool is_between_tables(Aspect aspect) { return aspect >= Aspect::orphans; }
[[nodiscard]] constexpr bool is_of_past(Aspect aspect) {
  return aspect == Aspect::past_rows || aspect == Aspect::past_cells;
}

/// The names are part of the stored format.
[[nodiscard]] std::string_view aspect_name(Aspect aspect);
/// Throws Error.
[[nodiscard]] Aspect parse_aspect(std::string_view name);

}  // namespace tidemark
