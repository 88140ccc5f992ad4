// What a property's own keys promise of its column.

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>
#include <map>

#include "config/odcs/terms.hpp"
#include "measure/analyzer/cell_tests.hpp"

namespace tidemark::odcs {
namespace {

bool is_set(const Setting& flag) { return !flag.node().is_null() && flag.flag(); }

/// Whether it has only the letters that are understood.
bool is_plain_time_format(const std::string& format) {
  static const RE2 k_plain{"(yyyy|yy|MM|dd|HH|mm|ss|[^A-Za-z'%])+"};
  return RE2::FullMatch(format, k_plain);
}

class ConstraintReader {
 public:
  ConstraintReader(const Subject& column, const Setting& property, Terms& terms)
      : column_{column},
        property_{property},
        options_{property["logicalTypeOptions"]},
        terms_{terms},
        type_{property["logicalType"].node().is_null() ? "" : lower(property["logicalType"].text())} {}

  void read() {
    add(property_, "exists", Node::Map{{"type", "column_exists"}, {"column", column_.column}}, "1");
    add_type();
    if (is_set(property_["required"])) add(property_["required"], "required", column_.metric("completeness"), "1");
    if (is_set(property_["unique"])) add(property_["unique"], "unique", column_.metric("duplicate_row_count"), "0");
    Node::List values;
    for (const Setting& item : property_["enum"].items())
      values.emplace_back((item.node().is_map() ? item["value"] : item).text());
    if (!values.empty()) add_validity(property_["enum"], {{"values", values}});
    for (const char* key : {"items", "map"}) {
      if (property_[key].given()) leave_out(property_[key], "the parts of lists and maps are not checked");
    }
    for (const auto& [key, value] : options_.node().map()) add_option(options_[key]);
  }

 private:
  void add(const Setting& at, const std::string& name, const Node& metric, const char* expect) {
    terms_.add(at, column_.column + ": " + name, metric, expect);
  }

  void add_validity(const Setting& at, Node::Map options) {
    add(at, at.name(), column_.metric("invalid_values", std::move(options)), "0");
  }

  void leave_out(const Setting& at, const std::string& why) {
    terms_.leave_out(at, at.name() + " of " + column_.column, why);
  }

  void add_type() {
    if (type_.empty()) return;
    const Setting at = property_["logicalType"];
    if (!is_one_of(type_,
                   {"string", "integer", "number", "boolean", "date", "timestamp", "time", "array", "object", "map"}))
      return leave_out(at, "the type " + excerpt(type_) + " is not checked");
    Node::Map options{{"kind", type_ == "map" ? "object" : type_}};
    if (has_times() && options_.node()["format"].is_text() && is_plain_time_format(options_["format"].text()))
      options.emplace_back("format", options_["format"].text());
    add(at, type_, column_.metric("invalid_values", options), "0");
  }

  [[nodiscard]] bool has_times() const { return is_one_of(type_, {"date", "timestamp", "time"}); }

  void add_option(const Setting& option) {
    static const Tags k_of_validity{{"pattern", "pattern"},
                                    {"minLength", "min_length"},
                                    {"maxLength", "max_length"},
                                    {"multipleOf", "multiple_of"}};
    const std::string& key = option.name();
    if (is_one_of(key, {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"})) return add_bound(option);
    if (key == "format") return add_format(option);
    if (key == "pattern" && !RE2{option.text(), RE2::Quiet}.ok())
      return leave_out(option, "patterns are RE2's, which has no look-around and no back-references");
    if (k_of_validity.contains(key)) return add_validity(option, {{k_of_validity.at(key), option.node()}});
    leave_out(option, "this option is not checked");
  }

  void add_bound(const Setting& option) {
    const bool is_upper = lower(option.name()).ends_with("maximum");
    // In version 3.0, exclusiveMaximum is a flag beside the maximum.
    const auto is_flag = [](const Setting& one) {
      return !one.node().is_null() && is_one_of(lower(one.text()), {"true", "false"});
    };
    const Setting exclusive = options_[is_upper ? "exclusiveMaximum" : "exclusiveMinimum"];
    if (is_flag(option)) return;
    if (type_ == "time") return leave_out(option, "times of day have no bounds here");
    const bool is_exclusive = option.name() == exclusive.name() || (is_flag(exclusive) && exclusive.flag());
    add(option, option.name(),
        column_.metric("in_range", {{is_upper ? "max" : "min", option.node()}, {"exclusive", is_exclusive}}), "1");
  }

  void add_format(const Setting& option) {
    static const Tags k_patterns{{"email", std::string{"^"} + k_email_pattern + "$"},
                                 {"uuid", "^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"},
                                 {"uri", R"(^[A-Za-z][A-Za-z0-9+.-]*:\S+$)"},
                                 {"ipv4", R"(^((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(25[0-5]|2[0-4]\d|1?\d?\d)$)"}};
    static const RE2 k_integer{"([iu])(8|16|32|64|128)"};
    const std::string format = option.text();
    std::string sign;
    if (int bits = 0; RE2::FullMatch(format, k_integer, &sign, &bits)) {
      const double end = std::ldexp(1.0, sign == "u" ? bits : bits - 1);
      return add(option, "format", column_.metric("in_range", {{"min", sign == "u" ? 0 : -end}, {"max", end - 1}}),
                 "1");
    }
    if (k_patterns.contains(format)) return add_validity(option, {{"pattern", k_patterns.at(format)}});
    // The first is part of the type's check, and the others say nothing of a value.
    if ((has_times() && is_plain_time_format(format)) || is_one_of(format, {"f32", "f64", "password", "binary"}))
      return;
    leave_out(option, "the format " + excerpt(format) + " is not checked");
  }

  const Subject& column_;
  Setting property_;
  Setting options_;
  Terms& terms_;
  std::string type_;
};

}  // namespace

void add_constraints(const Subject& column, const Setting& property, Terms& terms) {
  if (const Setting options = property["logicalTypeOptions"]; !options.node().is_map() && !options.node().is_null())
    options.fail("'logicalTypeOptions' must be a mapping");
  ConstraintReader{column, property, terms}.read();
}

}  // namespace tidemark::odcs
