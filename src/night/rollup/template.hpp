#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "night/rollup/expression.hpp"

namespace tidemark {

/// `int` and `long` are both whole.
enum class FieldClass { unstated, whole, real, text, time };

/// A field, an innerfield or a param.
struct Definition {
  std::string name{};
  FieldClass type = FieldClass::unstated;
  Expression value{};
  bool stored = false;
};

/// One <dataset> of a template.
struct RollupSpec {
  Location where{};
  std::string name{};
  std::string source{};  ///< Its own database or file. Empty for the command's.
  Location sql_where{};
  Names sql{};                      ///< The query's text before, between and after its parameters.
  std::vector<Expression> bound{};  ///< Those parameters.
  std::vector<Definition> fields{};
  std::vector<Definition> params{};  ///< Without the period's two.
  std::vector<Expression> groups{};
  std::vector<Expression> filters{};

  /// Whether each group gives one row, unless the details are asked for.
  [[nodiscard]] bool aggregates() const;
};

/// Checks the XML and each expression's syntax. Throws UsageError, with every mistake that it can find.
[[nodiscard]] std::vector<RollupSpec> read_template(const std::string& path);
/// Whether the file is named as one, and so no suite.
[[nodiscard]] bool is_template(const std::string& path);

}  // namespace tidemark
