#include "history/deequ/deequ.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/json.hpp"
#include "history/deequ/deequ_limits.hpp"

namespace tidemark {
namespace {

/// The keys of structured values: ours, and Deequ's.
constexpr std::array<std::pair<std::string_view, std::string_view>, 7> k_value_keys{{
    {"number_of_bins", "numberOfBins"},
    {"tail_count", "tailCount"},
    {"null_count", "nullCount"},
    {"start", "binStart"},
    {"end", "binEnd"},
    {"low", "lowValue"},
    {"high", "highValue"},
}};

std::string camel_case(std::string_view name, bool capital) {
  std::string result;
  for (const char c : name) {
    if (c != '_') result += capital && c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
    capital = c == '_';
  }
  return result;
}

std::string deequ_name(const AnalyzerInfo& info) {
  return info.type == "kll_sketch" ? "KLLSketch" : camel_case(info.type, true);
}
std::string deequ_key(const AnalyzerOption& option) {
  return option.deequ.empty() ? camel_case(option.name, false) : option.deequ;
}

Node rename_keys(const Node& value, bool to_deequ) {
  if (value.is_list()) {
    Node::List items;
    for (const Node& item : value.list()) items.push_back(rename_keys(item, to_deequ));
    return items;
  }
  if (!value.is_map()) return value;
  Node::Map entries;
  for (const auto& [key, item] : value.map()) {
    std::string name = key;
    for (const auto& [ours, theirs] : k_value_keys) {
      if (key == (to_deequ ? ours : theirs)) name = to_deequ ? theirs : ours;
    }
    // The keys under `values` are the user's data.
    entries.emplace_back(name, key == "values" ? item : rename_keys(item, to_deequ));
  }
  return entries;
}

/// The analyzer as a suite would give it.
Node analyzer_mapping(const Node& analyzer, const AnalyzerInfo& info) {
  Node mapping = Node::Map{{"type", info.type}, {"where", analyzer["where"]}};
  Names keys = info.deequ_columns;
  keys.insert(keys.end(), {"column", "columns"});
  for (const std::string& key : keys) {
    // Spark's backticks are no part of a name.
    for (const std::string& column : Setting{analyzer, "", ""}[key].texts())
      mapping.entry("columns").push(replace_all(column, "`", ""));
  }
  for (const AnalyzerOption& option : info.options) {
    Node value = analyzer[deequ_key(option)];
    if (option.name == "quantiles" && value.is_text()) {
      const Names parts = split(value.text(), ',');
      value = Node::List{parts.begin(), parts.end()};
    }
    for (const std::string& choice : option.choices) {
      if (analyzer["analyzerOptions"][deequ_key(option)] == camel_case(choice, true)) value = choice;
    }
    mapping.entry(option.name) = value;
  }
  return mapping;
}

Node encode_analyzer(const Metric& metric) {
  const AnalyzerInfo& info = *metric.analyzer();
  const Names& columns = metric.columns();
  Node analyzer = Node::Map{{"analyzerName", deequ_name(info)}};
  for (std::size_t i = 0; i < info.deequ_columns.size(); ++i) analyzer.entry(info.deequ_columns[i]) = columns[i];
  if (info.columns == Columns::one) {
    analyzer.entry("column") = columns[0];
  } else if (info.deequ_columns.empty() && !metric.is("size")) {
    analyzer.entry("columns") = Node::List{columns.begin(), columns.end()};
  }
  if (!metric.where().empty()) analyzer.entry("where") = metric.where();
  for (const AnalyzerOption& option : info.options) {
    const Node& value = metric.option(option.name);
    const bool optional = option.type == OptionType::flag || option.type == OptionType::choice;
    if (value.is_null() || (optional && value == option.fallback)) continue;
    if (option.type == OptionType::choice) {
      analyzer.entry("analyzerOptions") =
          Node::Map{{deequ_key(option), camel_case(value.text(), true)}, {"filteredRow", "TRUE"}};
    } else if (option.name == "quantiles") {
      Names parts;
      for (const Node& position : value.list()) parts.push_back(fmt::format("{:#}", position.number()));
      analyzer.entry("quantiles") = join(parts, ",");
    } else {
      analyzer.entry(deequ_key(option)) = value;
    }
    if (option.name == "sum_column") analyzer.entry("aggregateFunction") = "sum";
  }
  return analyzer;
}

Node encode_value(const Metric& metric, const StoredPoint& point) {
  const Names& columns = metric.columns();
  Node value = point.structure.empty() ? Node{point.value} : rename_keys(parse_json(point.structure), true);
  for (const char* count : {"tailCount", "nullCount"}) {
    if (value[count] == 0) value.erase(count);
  }
  if (metric.is("kll_sketch")) return Node::Map{{"metricName", "KLLMetric"}, {"column", columns[0]}, {"value", value}};
  if (const Node* bins = value.find("numberOfBins")) {
    const char* name = metric.is("histogram_binned") ? "HistogramBinnedMetric" : "HistogramMetric";
    return Node::Map{{"metricName", name}, {"column", columns[0]}, {"numberOfBins", *bins}, {"value", value}};
  }
  const bool named = metric.is("compliance");
  std::string name = deequ_name(*metric.analyzer());
  if (!metric.option("quantile").is_null()) name += fmt::format("-{:#}", metric.option("quantile").number());
  return Node::Map{{"metricName", value.is_map() ? "KeyedDoubleMetric" : "DoubleMetric"},
                   {"entity", columns.size() > 1          ? "Multicolumn"
                              : columns.empty() && !named ? "Dataset"
                                                          : "Column"},
                   {"instance", named             ? metric.option("instance").text()
                                : columns.empty() ? "*"
                                                  : join(columns, ",")},
                   {"name", metric.is("exact_quantile") ? "ExactQuantile" : name},
                   {"value", value}};
}

}  // namespace

std::optional<DeequEntry> decode_deequ(const Node& entry, Timestamp time) {
  const Node& analyzer = entry["analyzer"];
  const Node& value = entry["metric"]["value"];
  const auto info = std::ranges::find_if(analyzer_catalog(), [&](const AnalyzerInfo& row) {
    return row.in_deequ != InDeequ::no && analyzer["analyzerName"] == deequ_name(row);
  });
  if (info == analyzer_catalog().end() || !(info->result == Result::structure ? value.is_map() : value.is_number()))
    return std::nullopt;
  try {
    const Node mapping = analyzer_mapping(analyzer, *info);
    DeequEntry decoded{Metric::parse({mapping, "", "analyzer"}), {time, value.number_or(k_no_value)}};
    if (!value.is_map()) return decoded;
    Node structure = rename_keys(value, false);
    // Deequ leaves out a count of 0.
    const char* count = decoded.metric.is("histogram_binned") ? "null_count" : "tail_count";
    if (structure.find("number_of_bins") != nullptr && structure.find(count) == nullptr) structure.entry(count) = 0;
    decoded.point.structure = stored_json(structure);
    return decoded;
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::optional<Node> encode_deequ(const Metric& metric, const StoredPoint& point) {
  if (!is_safe_for_deequ(metric)) return std::nullopt;
  if (metric.gives(Result::structure) == point.structure.empty()) return std::nullopt;
  return Node::Map{{"analyzer", encode_analyzer(metric)}, {"metric", encode_value(metric, point)}};
}

}  // namespace tidemark
