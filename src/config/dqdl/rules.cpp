#include "config/dqdl/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "config/dqdl/spark_sql.hpp"
#include "config/dqdl/translating.hpp"

namespace tidemark::dqdl {
namespace {

constexpr std::size_t k_any_number = SIZE_MAX;

enum class Filter { allowed, refused };

struct RuleType {
  std::string name;
  std::size_t least_parameters;
  std::size_t most_parameters;
  Translation (*translate)(const Rule&, const Scope&);
  const char* analyzer = nullptr;  ///< For a type that is one statistic of its columns.
  Filter filter = Filter::allowed;
  Names options{};
};

const RuleType& type_of(const std::string& name);

void refuse_condition(const Rule& rule) {
  if (rule.condition) throw rule.condition->place.mistake(rule.type + " takes no condition");
}

ReportedMetric statistic_of(const Rule& rule, const std::string& type, const Names& columns) {
  return {deequ_name(columns, type), metric_for(rule, type_of(type).analyzer, columns)};
}

Translation judging(const ReportedMetric& measured, Test test) {
  return {{{measured.metric, std::move(test)}}, {measured}};
}

Translation statistic(const Rule& rule, const Scope& /*scope*/) {
  return judging(statistic_of(rule, rule.type, rule.parameters), bound_of(condition_of(rule)));
}

Translation is_complete_or_unique(const Rule& rule, const Scope& /*scope*/) {
  refuse_condition(rule);
  return judging(statistic_of(rule, rule.type == "IsUnique" ? "Uniqueness" : "Completeness", rule.parameters),
                 is_one());
}

Translation is_primary_key(const Rule& rule, const Scope& /*scope*/) {
  refuse_condition(rule);
  Translation translation{{{metric_for(rule, "primary_key", rule.parameters), is_one()}},
                          {statistic_of(rule, "Uniqueness", rule.parameters)}};
  for (const std::string& column : rule.parameters)
    translation.reported.push_back(statistic_of(rule, "Completeness", {column}));
  return translation;
}

Translation column_exists(const Rule& rule, const Scope& /*scope*/) {
  refuse_condition(rule);
  return judging({"Dataset." + rule.parameters[0] + ".ColumnExists",
                  metric_for(rule, "column_exists", rule.parameters, {{"exact", true}})},
                 is_one());
}

Translation names_match(const Rule& rule, const Scope& /*scope*/) {
  refuse_condition(rule);
  return judging({deequ_name({}, "ColumnNamesPatternMatchRatio"),
                  metric_for(rule, "column_names_match", {}, {{"pattern", rule.parameters[0]}})},
                 is_one());
}

Metric query_metric(const Rule& rule, const char* type) {
  return metric_for(rule, type, {}, {{"expression", from_spark_sql(rule.parameters[0])}});
}

Translation custom_sql(const Rule& rule, const Scope& /*scope*/) {
  if (!rule.condition)
    return share_of_rows(rule, query_metric(rule, "returned_by"), deequ_name({}, "CustomSQL.Compliance"));
  if (rule.threshold)
    throw rule.threshold->place.mistake("a threshold goes with a query that returns rows, and has no condition");
  return judging({deequ_name({}, "CustomSQL"), query_metric(rule, "custom_sql")}, bound_of(*rule.condition));
}

void check_shape(const Rule& rule) {
  const RuleType& type = type_of(rule.type);
  const std::size_t count = rule.parameters.size();
  if (count < type.least_parameters || count > type.most_parameters)
    throw rule.place.mistake(
        fmt::format("{} takes {}{}, and has {}", rule.type,
                    type.least_parameters == type.most_parameters ? ""
                    : count < type.least_parameters               ? "at least "
                                                                  : "at most ",
                    counted(std::clamp(count, type.least_parameters, type.most_parameters), "parameter"), count),
        "rules are parted by commas, and a name with spaces needs \"quotes\"");
  if (!rule.where.empty() && type.filter == Filter::refused) throw rule.place.mistake(rule.type + " takes no where");
  if (rule.threshold && !is_one_of("threshold", type.options))
    throw rule.threshold->place.mistake(rule.type + " takes no threshold");
  for (const auto& [key, value] : rule.options) {
    if (!is_one_of(key, type.options))
      throw rule.place.mistake(rule.type + " takes no " + excerpt(key),
                               type.options.empty() ? "" : suggest(key, type.options));
  }
}

/// What an analyzer, or DetectAnomalies, measures for the type.
std::vector<ReportedMetric> measures_of(const Rule& rule) {
  const Names& columns = rule.parameters;
  if (type_of(rule.type).analyzer != nullptr) return {statistic_of(rule, rule.type, columns)};
  if (rule.type == "CustomSql") return {{deequ_name({}, "CustomSQL"), query_metric(rule, "custom_sql")}};
  if (rule.type == "ColumnValues")
    return {{deequ_name(columns, "Minimum"), metric_for(rule, "minimum", columns)},
            {deequ_name(columns, "Maximum"), metric_for(rule, "maximum", columns)}};
  if (rule.type != "ColumnLength") throw rule.place.mistake(rule.type + " is no statistic that can be measured alone");
  const Node::Map nulls{{"null_behavior", "empty_string"}};
  return {{deequ_name(columns, "MinimumLength"), metric_for(rule, "min_length", columns, nulls)},
          {deequ_name(columns, "MaximumLength"), metric_for(rule, "max_length", columns, nulls)}};
}

Translation detect_anomalies(const Rule& rule, const Scope& scope) {
  refuse_condition(rule);
  Rule measured = rule;
  measured.type = rule.parameters[0] == "CustomSQL" ? "CustomSql" : rule.parameters[0];
  measured.parameters.erase(measured.parameters.begin());
  require_known_type(measured.type, rule.place);
  check_shape(measured);
  Translation translation{.reported = measures_of(measured)};
  const Node strategy{"auto"};
  for (const auto& [name, metric] : translation.reported)
    translation.judged.push_back({metric, AnomalyTest::parse({strategy, "", "anomaly"}, {metric, scope.zone})});
  return translation;
}

Translation only_measured(const Rule& rule, const Scope& /*scope*/) {
  throw rule.place.mistake(rule.type + " is an analyzer, and judges nothing", "move it to Analyzers");
}

Translation all_statistics(Rule rule) {
  Translation translation;
  for (const char* type : {"Completeness", "Uniqueness", "UniqueValueRatio", "DistinctValuesCount", "Entropy", "Mean",
                           "Sum", "StandardDeviation", "ColumnValues", "ColumnLength"}) {
    rule.type = type;
    for (const ReportedMetric& measured : measures_of(rule)) {
      translation.judged.push_back({measured.metric, {}, rule.type == "Completeness"});
      translation.reported.push_back(measured);
    }
  }
  return translation;
}

const std::vector<RuleType>& all_types() {
  using enum Filter;
  // clang-format off
  static const std::vector<RuleType> k_types{
      {"RowCount", 0, 0, statistic, "size"},
      {"ColumnCount", 0, 0, statistic, "column_count", refused},
      {"Completeness", 1, 1, statistic, "completeness"},
      {"Uniqueness", 1, k_any_number, statistic, "uniqueness"},
      {"UniqueValueRatio", 1, 1, statistic, "unique_value_ratio"},
      {"DistinctValuesCount", 1, 1, statistic, "count_distinct_or_null"},
      {"DuplicateRowCount", 0, k_any_number, statistic, "duplicate_row_count"},
      {"Mean", 1, 1, statistic, "mean"},
      {"Sum", 1, 1, statistic, "sum"},
      {"StandardDeviation", 1, 1, statistic, "standard_deviation"},
      {"Variance", 1, 1, statistic, "variance"},
      {"Entropy", 1, 1, statistic, "entropy"},
      {"Range", 1, 1, statistic, "range"},
      {"InterquartileRange", 1, 1, statistic, "interquartile_range"},
      {"Skewness", 1, 1, statistic, "skewness"},
      {"Kurtosis", 1, 1, statistic, "kurtosis"},
      {"ZerosCount", 1, 1, statistic, "zeros_count"},
      {"ColumnCorrelation", 2, 2, statistic, "correlation"},
      {"IsComplete", 1, 1, is_complete_or_unique},
      {"IsUnique", 1, k_any_number, is_complete_or_unique},
      {"IsPrimaryKey", 1, k_any_number, is_primary_key},
      {"ColumnExists", 1, 1, column_exists, nullptr, refused},
      {"ColumnNamesMatchPattern", 1, 1, names_match, nullptr, refused},
      {"CustomSql", 1, 1, custom_sql, nullptr, refused, {"threshold"}},
      {"ColumnValues", 1, 1, column_values, nullptr, allowed, {"threshold", "ignoreCase", "timeZone"}},
      {"ColumnLength", 1, 1, column_length, nullptr, allowed, {"threshold"}},
      {"ColumnDataType", 1, 1, column_data_type, nullptr, allowed, {"threshold", "format"}},
      {"DataFreshness", 1, 1, data_freshness, nullptr, allowed, {"threshold"}},
      {"RowCountMatch", 1, 1, row_count_match, nullptr, refused},
      {"SchemaMatch", 1, 1, schema_match, nullptr, refused},
      {"ReferentialIntegrity", 2, 2, referential_integrity, nullptr, refused},
      {"DatasetMatch", 2, 3, dataset_match, nullptr, refused},
      {"AggregateMatch", 2, 2, aggregate_match, nullptr, refused},
      {"DetectAnomalies", 1, k_any_number, detect_anomalies},
      {"AllStatistics", 1, 1, only_measured},
      {"Distribution", 1, 1, only_measured, nullptr, allowed, {"bins", "rebin"}},
  };
  // clang-format on
  return k_types;
}

const RuleType& type_of(const std::string& name) { return *std::ranges::find(all_types(), name, &RuleType::name); }

}  // namespace

const Names& rule_types() {
  static const Names k_names = [] {
    Names names;
    for (const RuleType& type : all_types()) names.push_back(type.name);
    return names;
  }();
  return k_names;
}

void require_known_type(const std::string& type, const Place& place) {
  if (is_one_of(type, {"FileFreshness", "FileSize", "FileUniqueness", "FileMatch"}))
    throw place.mistake(type + " judges files and not rows, which Tidemark does not do",
                        "DataFreshness, RowCount and a watch see a late, short or repeated delivery");
  if (!is_one_of(type, rule_types()))
    throw place.mistake("unknown rule type " + excerpt(type), suggest(type, rule_types()));
}

Translation translate_rule(const Rule& rule, const Scope& scope) {
  check_shape(rule);
  return type_of(rule.type).translate(rule, scope);
}

Translation translate_analyzer(const Rule& rule, const Scope& /*scope*/) {
  check_shape(rule);
  if (rule.condition) throw rule.condition->place.mistake("an analyzer takes no condition", "move it to Rules");
  if (rule.type == "AllStatistics") return all_statistics(rule);
  if (rule.type == "Distribution") return {{{metric_for(rule, "distribution", rule.parameters)}}};
  Translation translation{.reported = measures_of(rule)};
  if (rule.type == "ColumnValues") {  // Of text it gives the lengths. Only the data tells which of the two there are.
    Rule lengths = rule;
    lengths.type = "ColumnLength";
    std::ranges::move(measures_of(lengths), std::back_inserter(translation.reported));
  }
  for (const auto& [name, metric] : translation.reported)
    translation.judged.push_back({metric, {}, rule.type != "ColumnValues"});
  // So that a column which is not there is still an error.
  if (rule.type == "ColumnValues") translation.judged.push_back({metric_for(rule, "completeness", rule.parameters)});
  return translation;
}

}  // namespace tidemark::dqdl
