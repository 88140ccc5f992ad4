#include "logic/model/metric.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <re2/re2.h>
#include "base/address.hpp"
#include "base/call.hpp"
#include "base/json.hpp"
#include "base/secrets.hpp"
#include "base/written_time.hpp"

namespace tidemark {
namespace {

Names option_names(const AnalyzerInfo& info) {
  Names names{"where"};
  for (const AnalyzerOption& option : info.options) names.push_back(option.name);
  return names;
}

Node read_bound(const Setting& setting) {
  const std::string text{trim(setting.text())};
  const bool is_time = !parse_number(text) && parse_written_time(text, {});
  return is_time || is_long_integer(text) ? Node{text} : Node{setting.number()};
}

/// Only for comparing two bounds.
double rough_bound(const Node& bound, double otherwise) {
  if (!bound.is_text()) return bound.number_or(otherwise);
  const std::optional<double> number = parse_number(bound.text());
  return number ? *number : static_cast<double>(to_millis(parse_written_time(bound.text(), {}).value()));
}

Node read_option(const AnalyzerOption& option, const Setting& setting) {
  if (setting.node().is_null() && !option.required) return option.fallback;
  switch (option.type) {
    case OptionType::number:
      return setting.number_in(option.least, option.most);
    case OptionType::bound:
      return read_bound(setting);
    case OptionType::count:
      return setting.count(1, static_cast<std::size_t>(std::min(option.most, 1e9)));
    case OptionType::flag:
      return setting.flag();
    case OptionType::choice:
      return setting.choice(option.choices);
    case OptionType::numbers:
    case OptionType::texts: {
      Node list;
      for (const Setting& item : setting.items()) {
        list.push(option.type == OptionType::texts ? Node{item.text()}
                                                   : Node{item.number_in(option.least, option.most)});
      }
      if (list.is_null()) setting.fail(fmt::format("'{}' needs at least one value", option.name));
      return list;
    }
    default:
      return setting.text();
  }
}

void check_columns(const AnalyzerInfo& info, const Names& columns, const Setting& setting) {
  const auto require = [&](bool holds, const char* wanted, const char* example) {
    if (!holds) setting.fail(fmt::format("{} takes {}", info.type, wanted), "write it like " + info.type + example);
  };
  if (info.columns == Columns::none) require(columns.empty(), "no column", "");
  if (info.columns == Columns::one) require(columns.size() == 1, "one column", "(amount)");
  if (info.columns == Columns::two) require(columns.size() == 2, "two columns", "(amount, quantity)");
  if (info.columns == Columns::some) require(!columns.empty(), "one column or more", "(id)");
  if (is_one_of("", columns)) setting.fail("a column's name is empty");
}

/// What no single option can tell.
void check_together(const Metric& metric, const Setting& setting) {
  if (metric.is("histogram_binned")) {
    const Node::List& edges = metric.option("edges").list();
    if (metric.option("bin_count").is_null() == edges.empty()) setting.fail("give either bin_count or edges");
    const auto falls = [](const Node& a, const Node& b) { return a.number() >= b.number(); };
    if (edges.size() == 1 || std::ranges::adjacent_find(edges, falls) != edges.end()) {
      setting.fail("edges must be two numbers or more, in rising order");
    }
  } else if (metric.is("in_range")) {
    if (metric.option("min").is_null() && metric.option("max").is_null()) setting.fail("give min, max or both");
    if (rough_bound(metric.option("min"), -k_infinity) > rough_bound(metric.option("max"), k_infinity)) {
      setting.fail("min is above max");
    }
  } else if (metric.is("castable")) {
    static const RE2 k_types{
        R"((?i)boolean|date|timestamp|integer|long|float|double|decimal\((3[0-8]|[12]?\d),\d\d?\))"};
    if (!RE2::FullMatch(metric.option("to").text(), k_types))
      setting.fail("the type must be Boolean, Date, Timestamp, Integer, Long, Float, Double or DECIMAL(p,s)");
  } else if ((metric.is("foreign_key") || metric.is("dataset_match")) && !metric.option("key").is_null() &&
             metric.option("key").list().size() != metric.columns().size()) {
    setting.fail("'key' must name one column of the other dataset for each column here");
  }
}

Node call_to_mapping(const Call& call, const AnalyzerInfo& info, const Setting& setting) {
  Node mapping = Node::Map{{"type", info.type}};
  // compliance(status = 'paid') and custom_sql(SELECT …) need no key for their SQL.
  const bool takes_sql = !info.options.empty() && info.options[0].type == OptionType::sql;
  std::vector<const Call::Argument*> sql;
  for (const Call::Argument& argument : call.arguments) {
    if (takes_sql && !is_one_of(argument.key, option_names(info))) {
      sql.push_back(&argument);
    } else if (argument.key.empty()) {
      mapping.entry("columns").push(argument.value);
    } else if (mapping.find(argument.key) != nullptr) {
      setting.fail(fmt::format("'{}' is given twice", argument.key));
    } else {
      mapping.entry(argument.key) = argument.value;
    }
  }
  if (!sql.empty()) {
    if (mapping.find(info.options[0].name) != nullptr) setting.fail(fmt::format("unexpected {}", excerpt(sql[0]->raw)));
    Names pieces;
    for (const Call::Argument* piece : sql) pieces.push_back(piece->raw);
    const bool whole = sql.size() == 1 && sql[0]->key.empty();
    mapping.entry(info.options[0].name) = whole ? sql[0]->value : Node{join(pieces, ", ")};
  }
  return mapping;
}

std::string spell_value(const Node& value, bool in_list) {
  if (value.is_text()) return in_list ? plain_argument(value.text()) : quote_argument(value.text());
  if (!value.is_list()) return stored_json(value);
  Names items;
  for (const Node& item : value.list()) items.push_back(spell_value(item, true));
  return "[" + join(items, ", ") + "]";
}

}  // namespace

Metric Metric::recorded(const std::string& name) {
  Metric metric;
  metric.text_ = metric.key_ = redacted(name);
  return metric;
}

Metric Metric::from_mapping(const Setting& setting) {
  Metric metric;
  const std::string type = setting["type"].text();
  metric.analyzer_ = find_analyzer(lower(type));
  if (metric.analyzer_ == nullptr) setting.fail("unknown metric " + excerpt(type), suggest(type, analyzer_types()));
  const AnalyzerInfo& info = *metric.analyzer_;
  Names keys = option_names(info);
  keys.insert(keys.end(), {"type", "column", "columns"});
  setting.allow_only(keys);
  if (setting["column"].given() && setting["columns"].given()) setting.fail("give either column or columns");
  metric.columns_ = setting[setting["column"].given() ? "column" : "columns"].texts();
  if (metric.is("compliance")) metric.columns_.clear();  // Deequ lists them only as a precondition.
  check_columns(info, metric.columns_, setting);
  for (const AnalyzerOption& option : info.options) {
    metric.options_.entry(option.name) = read_option(option, setting[option.name]);
  }
  if (!setting["where"].node().is_null()) metric.where_ = setting["where"].text();
  check_together(metric, setting);
  metric.text_ = redacted(metric.spell(false));
  metric.key_ = redacted(metric.spell(true));
  return metric;
}

Metric Metric::parse(const Setting& setting) {
  if (setting.node().is_map()) return from_mapping(setting);
  const std::string text{trim(setting.text())};
  if (text.empty() || !is_utf8(text)) setting.fail("a metric needs a name, in UTF-8");
  const std::size_t bracket = text.find('(');
  const AnalyzerInfo* info = find_analyzer(lower(trim(text.substr(0, bracket))));
  if (info == nullptr) return recorded(text);
  // `range` or `sum` alone is a fine name for a recorded metric, while `size` alone is the analyzer.
  const bool stands_alone = (info->columns == Columns::none || info->columns == Columns::any) && info->options.empty();
  if (bracket == std::string::npos && !stands_alone) return recorded(text);
  const auto call = parse_call(text);
  if (!call) {
    setting.fail("the brackets or quotes of " + excerpt(text) + " do not close",
                 "inside { }, put quotes around a metric that has a comma in it");
  }
  const Node mapping = call_to_mapping(*call, *info, setting);
  return from_mapping(setting.with(mapping));
}

Metric Metric::parse_analyzer(const Setting& setting) {
  Metric metric = parse(setting);
  if (metric.analyzer_ != nullptr) return metric;
  const Node type_alone = Node::Map{{"type", std::string{trim(metric.text_.substr(0, metric.text_.find('(')))}}};
  return from_mapping(setting.with(type_alone));  // Throws, saying what is unknown or missing.
}

Metric Metric::named(const std::string& text) {
  try {
    const Node node{text};
    return parse(Setting{node, "", "metric"});
  } catch (const UsageError&) {
    return recorded(text);
  }
}

Metric Metric::with_column(std::size_t place, const std::string& column) const {
  Metric metric = *this;
  metric.columns_.at(place) = column;
  metric.text_ = redacted(metric.spell(false));
  metric.key_ = redacted(metric.spell(true));
  return metric;
}

std::string Metric::spell(bool fold_case) const {
  Names options;
  for (const AnalyzerOption& info : analyzer_->options) {
    if (option(info.name) == info.fallback) continue;
    // The text is a series' name, and shown everywhere.
    const Node shown = info.name == "references" ? Node{without_secrets(option(info.name).text())} : option(info.name);
    const std::string value = spell_value(shown, false);
    const bool names_column = info.name == "sum_column" || info.name == "key";
    options.push_back(info.name + "=" + (fold_case && names_column ? lower(value) : value));
  }
  std::ranges::sort(options);
  Names parts;
  for (const std::string& column : columns_) parts.push_back(plain_argument(fold_case ? lower(column) : column));
  parts.insert(parts.end(), options.begin(), options.end());
  if (!where_.empty()) parts.push_back("where=" + quote_argument(where_));
  return parts.empty() ? analyzer_->type : fmt::format("{}({})", analyzer_->type, join(parts, ", "));
}

}  // namespace tidemark
