#include "config/suite/rule_checks.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <filesystem>

#include "base/address.hpp"
#include "base/digest.hpp"
#include "base/document.hpp"
#include "base/files.hpp"
#include "config/suite/check_parser.hpp"
#include "data/place/written_source.hpp"
#include "logic/model/tags.hpp"

namespace tidemark {
namespace {

Condition joined(std::vector<Condition> parts, Join::Needs needs, const Location& where) {
  if (parts.size() == 1) return std::move(parts[0]);
  Names metrics;
  for (const Condition& part : parts) metrics.push_back(part.metric().text());
  const std::string name = needs == Join::Needs::all_of ? "all_of" : "any_of";
  return {Join{where, Metric::named(name + "(" + join(metrics, ", ") + ")"), needs, std::move(parts)}};
}

/// The path from the rules' folder, without the date or number of one night. A temporary folder is another each time.
std::string lasting_name(const WrittenSource& source, const std::string& rules) {
  namespace fs = std::filesystem;
  std::string name = without_secrets(source.path);
  if (source.address().is(Address::Kind::path)) {
    const fs::path whole = fs::absolute(name).lexically_normal();
    std::error_code ignored;
    name = whole.lexically_proximate(fs::absolute(rules).lexically_normal().parent_path());
    if (name.starts_with("..") && whole.string().starts_with(fs::temp_directory_path(ignored).string()))
      name = whole.filename();
  }
  name = join({name, source.table, source.query.empty() ? "" : "query"}, " ");
  static const RE2 k_of_one_night{R"((?i)\{date[^}]*\}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d(\D?\d){5,}|=\d+)"};
  RE2::GlobalReplace(&name, k_of_one_night, "*");
  return std::string{trim(name)};
}

class RuleCompiler {
 public:
  RuleCompiler(RuleRole role, const Suite& suite, const std::string& primary, Check& check)
      : role_{role}, suite_{suite}, scope_{suite.zone, primary}, check_{check} {}

  /// A join is of signs of trouble, so `and` fails with any of its parts.
  Condition compile(const dqdl::Rule& rule, bool has_alternative) {
    if (rule.parts.empty()) return simple(rule, has_alternative);
    if (role_ == RuleRole::analyzer) throw rule.place.mistake("analyzers cannot be combined", "part them with commas");
    const bool is_choice = rule.connective == dqdl::Rule::Connective::any;
    std::vector<Condition> parts;
    parts.reserve(rule.parts.size());
    for (const dqdl::Rule& part : rule.parts) parts.push_back(compile(part, has_alternative || is_choice));
    return joined(std::move(parts), is_choice ? Join::Needs::all_of : Join::Needs::any_of, rule.place.where);
  }

 private:
  Condition simple(const dqdl::Rule& rule, bool has_alternative) {
    const dqdl::Translation translation =
        role_ == RuleRole::rule ? dqdl::translate_rule(rule, scope_) : dqdl::translate_analyzer(rule, scope_);
    for (const std::string& name : translation.references) {
      if (suite_.source && suite_.source->reference(name) == nullptr)
        throw rule.place.mistake("no dataset is named " + excerpt(name), "add --reference " + name + "=DATA");
    }
    std::ranges::copy(translation.reported, std::back_inserter(check_.reported));
    std::vector<Condition> leaves;
    for (const dqdl::JudgedMetric& judged : translation.judged) {
      Leaf leaf{.where = rule.place.where, .metric = judged.metric, .is_for_duckdb = is_for_duckdb(judged.metric)};
      if (judged.test) leaf.tests.push_back(*judged.test);
      if (const auto* bound = leaf.find<BoundTest>()) leaf.history.last = std::max<std::size_t>(bound->reach(), 1);
      leaf.passes_without_rows = !rule.where.empty();
      if (has_alternative) leaf.without_value = WithoutValue::is_outvoted;
      if (!judged.test)
        leaf.without_value = judged.suits_any_column ? WithoutValue::is_noted : WithoutValue::is_noted_even_on_error;
      leaves.push_back({std::move(leaf)});
    }
    return joined(std::move(leaves), Join::Needs::any_of, rule.place.where);
  }

  RuleRole role_;
  const Suite& suite_;
  dqdl::Scope scope_;
  Check& check_;
};

}  // namespace

Check check_of_rule(const dqdl::Rule& rule, RuleRole role, const Suite& suite, const std::string& primary) {
  Check check{.name = rule.text, .examples = k_default_examples, .labels = rule.labels};
  check.condition = RuleCompiler{role, suite, primary, check}.compile(rule, false);
  if (role != RuleRole::analyzer || !rule.is_for_all_columns) return check;
  check.for_column = [rule, zone = suite.zone, primary](const std::string& column) {
    dqdl::Rule one = rule;
    one.is_for_all_columns = false;
    one.parameters = {column};
    one.text = replace_all(rule.text, "AllColumns", "\"" + column + "\"");
    return check_of_rule(one, RuleRole::analyzer, {.zone = zone}, primary);
  };
  return check;
}

bool is_ruleset(const std::string& path) { return lower(path).ends_with(".dqdl"); }

Suite load_ruleset(const std::string& path, const SuiteOverrides& overrides) {
  Mistakes mistakes;
  dqdl::Ruleset set;
  mistakes.attempt([&] { set = dqdl::parse_ruleset(read_written_file(path), path, mistakes); });
  Suite suite{.file = path, .name = file_stem(path), .data_digest = digest_text(set.primary), .needs_source = true};
  suite.tags = redacted(merged({{k_table_tag, set.primary.empty() ? suite.name : set.primary}}, overrides.tags));
  suite.time_column = overrides.time_column;
  if (!suite.time_column.empty()) suite.every = Duration{.days = 1};
  mistakes.attempt([&] {
    if (!overrides.timezone.empty()) suite.zone = Zone{overrides.timezone, {"--timezone"}};
    if (overrides.source.empty()) return;
    WrittenSource written;
    written.move_to(overrides.source);
    written.apply({overrides.reading, "", "options"});
    written.rest.reading.keeps_strings = true;  // As Spark does.
    written.rest.reading.narrows_types = true;
    written.rest.references = references_of({}, overrides.references);
    suite.source = written.locate({"--source"});
    if (!overrides.tags.contains(k_table_tag)) suite.source_name = lasting_name(written, path);
  });
  for (const auto& [rules, role] : {std::pair{&set.rules, RuleRole::rule}, {&set.analyzers, RuleRole::analyzer}}) {
    for (const dqdl::Rule& rule : *rules) {
      mistakes.attempt([&, role = role] {
        Check check = check_of_rule(rule, role, suite, set.primary);
        try {
          for (const Leaf* leaf : overrides.check_sql ? check.condition.leaves() : std::vector<const Leaf*>{})
            overrides.check_sql(*leaf, suite);
        } catch (const UsageError& faulty) {
          throw rule.place.mistake(faulty.what());
        }
        if (std::ranges::count(suite.checks, check.name, &Check::name) == 0) suite.checks.push_back(std::move(check));
      });
    }
  }
  assign_ids(suite.checks, suite.name);
  mistakes.raise();
  return suite;
}

}  // namespace tidemark
