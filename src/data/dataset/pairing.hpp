#pragma once

#include "data/dataset/dataset.hpp"
#include "logic/model/tolerance.hpp"

namespace tidemark {

/// A column of one of two datasets that are held against each other in DuckDB. All SQL here needs only its cells, and
/// no guess about its kind has to hold: a cell that is not of that kind is compared as text.
class PairedColumn {
 public:
  /// On the dataset's own rows.
  PairedColumn(const Dataset& data, Column column);
  /// The same on rows that have `selection`, whose name no column of the other dataset has.
  [[nodiscard]] PairedColumn renamed() const;
  /// For the SELECT on the dataset's rows that gives this renamed column.
  [[nodiscard]] const std::string& selection() const { return selection_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string cell() const { return column_.cell(); }
  [[nodiscard]] std::string text() const { return "CAST(" + cell() + " AS VARCHAR)"; }

  /// SQL that is never null. Numbers count by their exact value, times by their instant, nested values by what they
  /// hold, and null equals null.
  [[nodiscard]] std::string differs_from(const PairedColumn& other, const Tolerance& tolerance = {}) const;
  /// Expressions that all equal the other's, nulls included, only where the two cells do. A join can hash them.
  [[nodiscard]] Names key_for(const PairedColumn& other) const;
  /// A text or a UBIGINT that equals the other's only where the two cells do, and that takes no reading of them.
  /// Nothing if the two columns are written in different ways.
  [[nodiscard]] std::optional<std::string> spelling_for(const PairedColumn& other) const;

 private:
  enum class Basis { identity, number, time, boolean, nested, text };

  [[nodiscard]] Basis basis_with(const PairedColumn& other) const;
  [[nodiscard]] bool is_written() const { return column_.stored_type.empty() || column_.kind() == Kind::text; }
  [[nodiscard]] bool is_written_like(const PairedColumn& other) const;
  [[nodiscard]] bool is_floating() const { return column_.stored_type == "DOUBLE" || column_.stored_type == "FLOAT"; }
  [[nodiscard]] std::string number() const;
  [[nodiscard]] std::string digits() const;
  [[nodiscard]] std::string microseconds() const;
  [[nodiscard]] std::string truth() const;
  [[nodiscard]] bool may_be_nested() const;
  [[nodiscard]] std::string nested_digest() const;
  [[nodiscard]] std::string distance_to(const PairedColumn& other) const;
  [[nodiscard]] std::string numbers_differ(const PairedColumn& other, const Tolerance& tolerance) const;

  const Dataset* data_;
  Column column_;
  std::string name_;
  std::string selection_;
};

/// Whether two numbers, as CSV and SQL write them, have the very same value.
[[nodiscard]] bool is_same_decimal(std::string_view one, std::string_view other);

}  // namespace tidemark
