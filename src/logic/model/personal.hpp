#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace tidemark {

/// A cell that names no segment or key is stored or sent only if so many rows of its night have it.
constexpr double k_rows_to_share_a_cell = 5;

/// How near a cell comes to a person. Whatever is not `none` is never stored or sent.
enum class Privacy {
  none,
  sensitive,  ///< A phone, an address or free text, which a shop or a place may have too.
  person      ///< An email or a person's name. Its row is then about that person.
};

/// What the name of a column says about its cells.
class ColumnPrivacy {
 public:
  explicit ColumnPrivacy(std::string_view column);

  /// By the column's name and the cell alone, so that it is the same on every night.
  [[nodiscard]] Privacy of(std::string_view cell) const;
  /// That of the whole column, where a third of these cells have it.
  [[nodiscard]] Privacy of_most(const Names& cells) const;
  /// As with employee_id: its cells say nothing, but each stands for a person.
  [[nodiscard]] bool numbers_persons() const { return numbers_persons_; }
  /// As with salary.
  [[nodiscard]] bool is_pay() const { return is_pay_; }

 private:
  bool has_names_ = false;
  bool may_have_persons_ = false;
  bool may_have_names_ = false;
  bool has_phones_ = false;
  bool has_addresses_ = false;
  bool has_remarks_ = false;
  bool has_secrets_ = false;
  bool numbers_persons_ = false;
  bool is_pay_ = false;
};

[[nodiscard]] inline bool is_private(std::string_view column, std::string_view cell) {
  return ColumnPrivacy{column}.of(cell) != Privacy::none;
}

/// `value` to the nearest power of ten below a thirtieth of `spread`. That keeps its place among the others, and is no
/// longer somebody's cell. Without a spread it keeps two digits.
[[nodiscard]] double blurred(double value, double spread);

}  // namespace tidemark
