#pragma once

#include <optional>
#include <string>

#include "data/database/dialect.hpp"
#include "data/files/kinds.hpp"
#include "data/source/origin.hpp"

namespace tidemark {

struct Column {
  std::string name;
  std::size_t index = 0;
  Guess guess{};
  std::string stored_type{};  ///< In a Parquet file or a table. Empty for a text file's column.
  std::string shown_type{};
  const Dialect* dialect = nullptr;
  bool is_forced_text = false;  ///< By the user, which also exempts it from null_values.
  Quoted quoted = Quoted::unknown;
  Standing standing = Standing::own;
  std::string field{};     ///< SQL on the origin's table.
  bool is_object = false;  ///< It holds nothing but its nested fields.
  bool is_from_folder = false;
  bool is_typed_text = false;   ///< As Origin::Field has it.
  bool may_be_key = true;       ///< The sample has no value twice.
  bool digits_first = true;     ///< As far as is known, each cell starts with a digit, or a minus and a digit.
  bool has_few_values = false;  ///< In the sample.
  bool has_twins = false;       ///< The sample has few values, and two differ only by a last zero, as versions do.
  std::optional<double> stated_count{};  ///< Of its values, where the file says so without a scan.
  Message not_a_time{};                  ///< Why its text or numbers cannot serve as times, once that is known.

  [[nodiscard]] Kind kind() const { return guess.kind; }
  /// Whether it holds JSON strings that read as numbers or booleans. They serve as either, and as text.
  [[nodiscard]] bool is_quoted_value() const {
    return quoted == Quoted::all && (kind() == Kind::number || kind() == Kind::boolean);
  }
  /// Whether its cells read as numbers or booleans, but are told apart as the text that their source says they are.
  [[nodiscard]] bool is_compared_as_text() const {
    return is_quoted_value() || (is_typed_text && kind() == Kind::number);
  }
  /// Whether its values are exact integers, which may have more digits than a double.
  [[nodiscard]] bool holds_long_integers() const;
  /// What the schema test compares. Empty for a text file's column that has no values.
  [[nodiscard]] std::string type() const;

  /// Whether it is a date or time without a zone, in an engine that must be told which one is meant.
  [[nodiscard]] bool needs_zone() const { return dialect->local_millis != nullptr && !stored_type.ends_with("ZONE"); }

  // SQL on Dataset::rows.
  [[nodiscard]] std::string value() const;  ///< Typed: the column as the user's SQL sees it.
  [[nodiscard]] std::string cell() const;   ///< As it is in the file. Null where the value is, and cheaper.
  [[nodiscard]] std::string text() const;   ///< The cell as text.
  /// As the cell, but a word such as NA is still there.  Only Dataset::written_rows has it.
  [[nodiscard]] std::string written() const;
  /// What tells values apart. For times it is the cell, since the typed value has neither microseconds nor an offset.
  [[nodiscard]] std::string key() const;
  /// The value as text. Whole numbers have no ".0", unless `as_deequ` and the column has fractions.
  [[nodiscard]] std::string label(bool as_deequ = false) const;
};

}  // namespace tidemark
