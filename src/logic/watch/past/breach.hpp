#pragma once

#include <optional>

#include "base/text.hpp"

namespace tidemark {

/// Rules that only all of a table, or two tables, can keep.
enum class BreachForm {
  undated,    ///< Each row has a time.
  key_taken,  ///< No key is there twice, whatever the rows' times.
  orphans,    ///< Each value of the first column is a key of the parent.
  childless,  ///< Each key of the parent is such a value.
  /// A column of the parent is the sum, over its rows here, of the product of the other columns. Without any it is
  /// their number.
  parent_total
};

/// How many rows break such a rule on one night, however old they are.
struct Breach {
  BreachForm form = BreachForm::undated;
  Names columns{};
  std::string parent{};
  std::string parent_column{};
  double broken = 0;
  double of = 0;

  [[nodiscard]] bool is_of_same_rule(const Breach& other) const {
    return form == other.form && columns == other.columns && parent == other.parent &&
           parent_column == other.parent_column;
  }
  /// Such as "total of orders is the sum of quantity * price".
  [[nodiscard]] std::string words() const;
};
using Breaches = std::vector<Breach>;

/// Its row in the table of signals.
[[nodiscard]] const char* signal_of(BreachForm form);
/// Nothing for any other signal.
[[nodiscard]] std::optional<BreachForm> breach_form_of(std::string_view signal);

}  // namespace tidemark
