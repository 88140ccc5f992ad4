#include <re2/re2.h>

#include "config/dqdl/translating.hpp"

namespace tidemark::dqdl {
namespace {

Translation against(const Rule& rule, const std::string& reference, const Metric& metric, const std::string& name) {
  return {{{metric, bound_of(condition_of(rule))}}, {{name, metric}}, reference.empty() ? Names{} : Names{reference}};
}

Translation of_whole_datasets(const Rule& rule, const char* type) {
  const std::string& reference = rule.parameters[0];
  return against(rule, reference, metric_for(rule, type, {}, {{"references", reference}}),
                 "Dataset." + reference + "." + rule.type);
}

Names listed_names(const std::string& text) {
  Names names = split(text, ',');
  for (std::string& name : names) name = trim(name);
  return names;
}

/// Our columns and theirs, from "a->x,b".
std::pair<Names, Node::List> paired_names(const std::string& text) {
  std::pair<Names, Node::List> names;
  for (const std::string& pair : listed_names(text)) {
    const std::size_t arrow = pair.find("->");
    names.first.emplace_back(trim(pair.substr(0, arrow)));
    names.second.emplace_back(std::string{trim(arrow == std::string::npos ? pair : pair.substr(arrow + 2))});
  }
  return names;
}

struct Aggregation {
  std::string fold{};
  std::string reference{};  ///< Empty for the dataset itself.
  std::string column{};
};

Aggregation aggregation_in(const std::string& text, const Rule& rule, const Scope& scope) {
  static const RE2 k_form{R"((?i)\s*(sum|avg)\s*\(\s*(?:([^.]+)\.)?(.+?)\s*\)\s*)"};
  Aggregation found;
  if (!RE2::FullMatch(text, k_form, &found.fold, &found.reference, &found.column))
    throw rule.place.mistake(excerpt(text) + " is no sum or avg of a column", "write it like \"sum(crm.amount)\"");
  found.fold = lower(found.fold) == "sum" ? "sum" : "mean";
  if (found.reference == "primary" || found.reference == scope.primary) found.reference.clear();
  return found;
}

}  // namespace

Translation row_count_match(const Rule& rule, const Scope& /*scope*/) {
  return of_whole_datasets(rule, "row_count_match");
}

Translation schema_match(const Rule& rule, const Scope& /*scope*/) { return of_whole_datasets(rule, "schema_match"); }

Translation referential_integrity(const Rule& rule, const Scope& /*scope*/) {
  static const RE2 k_form{R"(([^.]+)\.\{?(.+?)\}?)"};
  std::string reference;
  std::string columns;
  if (!RE2::FullMatch(rule.parameters[1], k_form, &reference, &columns))
    throw rule.place.mistake(excerpt(rule.parameters[1]) + " names no other dataset's columns",
                             R"(write it like "crm.id" or "crm.{id,country}")");
  const Names key = listed_names(columns);
  return against(
      rule, reference,
      metric_for(rule, "foreign_key", listed_names(rule.parameters[0]),
                 {{"references", reference}, {"key", Node::List{key.begin(), key.end()}}, {"allow_null", false}}),
      deequ_name({reference}, rule.type));
}

Translation dataset_match(const Rule& rule, const Scope& /*scope*/) {
  const std::string& reference = rule.parameters[0];
  const auto [own_key, their_key] = paired_names(rule.parameters[1]);
  Node::Map options{{"references", reference}, {"key", their_key}};
  if (rule.parameters.size() == 3) {
    const auto [own, theirs] = paired_names(rule.parameters[2]);
    options.insert(options.end(), {{"compare", Node::List{own.begin(), own.end()}}, {"other", theirs}});
  }
  return against(rule, reference, metric_for(rule, "dataset_match", own_key, options),
                 "Dataset." + reference + "." + rule.type);
}

Translation aggregate_match(const Rule& rule, const Scope& scope) {
  const Aggregation first = aggregation_in(rule.parameters[0], rule, scope);
  const Aggregation second = aggregation_in(rule.parameters[1], rule, scope);
  if (!first.reference.empty())
    throw rule.place.mistake("AggregateMatch must start with a column of the dataset itself",
                             "swap the two, and invert the bound");
  Node::Map options{{"of", first.fold}, {"other", second.column}, {"other_of", second.fold}};
  if (!second.reference.empty()) options.emplace_back("references", second.reference);
  const std::string columns = first.column == second.column ? first.column : first.column + "," + second.column;
  return against(rule, second.reference, metric_for(rule, "aggregate_match", {first.column}, options),
                 deequ_name({columns}, rule.type));
}

}  // namespace tidemark::dqdl
