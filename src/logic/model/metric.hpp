#pragma once

#include <string>
#include <string_view>

#include "base/setting.hpp"
#include "logic/model/catalog.hpp"

namespace tidemark {

/// An analyzer with its columns, options and filter, or any recorded name such as `cpu.idle`.
class Metric {
 public:
  Metric() = default;
  /// Reads short text or a mapping. Text that names no analyzer is a recorded name. Throws UsageError.
  static Metric parse(const Setting& setting);
  /// As `parse`, but a recorded name is a mistake.
  static Metric parse_analyzer(const Setting& setting);
  /// For names in files and repositories, which are data: what is not a sound analyzer is a recorded name.
  static Metric named(const std::string& text);

  /// `type(columns, option=value, where="…")`, with options sorted and defaults left out.
  [[nodiscard]] const std::string& text() const { return text_; }
  /// The text with its column names in lower case. Two metrics with the same key are one.
  [[nodiscard]] const std::string& key() const { return key_; }

  /// Null for a recorded name.
  [[nodiscard]] const AnalyzerInfo* analyzer() const { return analyzer_; }
  [[nodiscard]] bool is(std::string_view type) const { return analyzer_ != nullptr && analyzer_->type == type; }
  [[nodiscard]] bool gives(Result result) const { return analyzer_ != nullptr && analyzer_->result == result; }
  [[nodiscard]] Unit unit() const { return analyzer_ != nullptr ? analyzer_->unit : Unit::own; }
  /// Whether the values of segments add up to that of the whole.
  [[nodiscard]] bool is_additive() const { return unit() == Unit::rows || unit() == Unit::amount; }
  [[nodiscard]] const Names& columns() const { return columns_; }
  /// Its default where not given; null where it has none.
  [[nodiscard]] const Node& option(std::string_view name) const { return options_[name]; }
  [[nodiscard]] const std::string& where() const { return where_; }
  /// The same analyzer, with another column in that place.
  [[nodiscard]] Metric with_column(std::size_t place, const std::string& column) const;

 private:
  static Metric from_mapping(const Setting& setting);
  static Metric recorded(const std::string& name);
  [[nodiscard]] std::string spell(bool fold_case) const;

  const AnalyzerInfo* analyzer_ = nullptr;
  Names columns_;
  Node options_;
  std::string where_;
  std::string text_;
  std::string key_;
};

/// A metric that is shown beside a check's verdict, under a name of its own.
struct ReportedMetric {
  std::string name;
  Metric metric;
};

}  // namespace tidemark
