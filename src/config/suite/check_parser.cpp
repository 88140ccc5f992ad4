#include "config/suite/check_parser.hpp"

#include <fmt/core.h>

#include <set>

#include "base/mistakes.hpp"
#include "base/written_time.hpp"
#include "config/suite/doubts.hpp"
#include "config/suite/pattern_parser.hpp"
#include "config/suite/rule_checks.hpp"

namespace tidemark {
namespace {

constexpr std::size_t k_structures_compared = 28;

/// The keys of a check that a part of a join may have too.
Names condition_keys() {
  Names keys{"metric"};
  for (const TestParser& parser : test_parsers()) keys.emplace_back(parser.kind.key);
  keys.insert(keys.end(), {"tolerance", "history", "allow_empty", "pattern", "all_of", "any_of"});
  return keys;
}

bool has_test(const Leaf& leaf, Judges judges) {
  return std::ranges::any_of(leaf.tests, [&](const Test& test) { return kind_of(test).judges == judges; });
}

std::string implied_expectation(const Leaf& leaf) {
  if (leaf.pattern) return "== 0";
  return leaf.metric.gives(Result::share_of_valid_rows) ? "== 1" : "";
}

Tolerance parse_tolerance(const Setting& setting) {
  setting.allow_only({"absolute", "relative"});
  const auto read = [&](const char* key) { return setting[key].given() ? setting[key].number_in(0, k_infinity) : 0; };
  return {read("absolute"), read("relative")};
}

HistoryRule parse_history(const Setting& setting, const Zone& zone) {
  setting.allow_only({"last", "exclude_failed", "tags", "from", "to", "min_points"});
  const auto time = [&](const char* key) {
    return parse_given_time(setting[key].text(), zone, clock_now(), setting[key].where());
  };
  HistoryRule rule{.given = true};
  if (setting["last"].given()) rule.last = setting["last"].count(1);
  if (setting["exclude_failed"].given()) rule.exclude_failed = setting["exclude_failed"].flag();
  if (setting["tags"].given()) rule.tags = setting["tags"].tags();
  if (setting["min_points"].given()) rule.min_points = setting["min_points"].count();
  // An age is kept as such, so that a re-run or a replay of an old night looks back from that night.
  for (const auto& [key, age] : {std::pair{"from", &rule.max_age}, std::pair{"to", &rule.min_age}}) {
    if (setting[key].given() && !parse_number(setting[key].text())) *age = parse_duration(setting[key].text());
  }
  if (setting["from"].given() && !rule.max_age) rule.range.from = time("from").from;
  if (setting["to"].given() && !rule.min_age) rule.range.to = time("to").to;
  if (rule.range.from > rule.range.to) setting.fail("the history's 'from' is after its 'to'");
  return rule;
}

class ConditionParser {
 public:
  ConditionParser(Suite& suite, bool measures) : suite_{suite}, measures_{measures} {}

  Condition parse(const Setting& setting) {
    if (setting["all_of"].given()) return {parse_join(setting, "all_of", Join::Needs::all_of)};
    if (setting["any_of"].given()) return {parse_join(setting, "any_of", Join::Needs::any_of)};
    return {parse_leaf(setting)};
  }

 private:
  Leaf parse_leaf(const Setting& setting) {
    Leaf leaf{setting.where()};
    Mistakes mistakes;
    mistakes.attempt([&] {
      if (setting["pattern"].given()) return read_pattern_check(setting, suite_, measures_, leaf);
      leaf.metric = parse_metric(setting);
    });
    TestSite site{.metric = leaf.metric,
                  .zone = suite_.zone,
                  .holidays = suite_.holidays,
                  .has_anomaly = setting[AnomalyTest::k_kind.key].given(),
                  .implied_expectation = implied_expectation(leaf)};
    if (leaf.pattern) site.unit = leaf.pattern->counts_timeouts ? " timed out" : " matched";
    if (setting["tolerance"].given()) mistakes.attempt([&] { site.tolerance = parse_tolerance(setting["tolerance"]); });
    for (const TestParser& parser : test_parsers()) {
      const Setting value = setting[parser.kind.key];
      if (value.given()) mistakes.attempt([&] { leaf.tests.push_back(parser.parse(value, site)); });
    }
    if (setting["history"].given())
      mistakes.attempt([&] { leaf.history = parse_history(setting["history"], suite_.zone); });
    if (setting["allow_empty"].given())
      mistakes.attempt([&] { leaf.passes_without_rows = setting["allow_empty"].flag(); });
    mistakes.raise();

    complete(leaf, setting, site);
    std::ranges::move(doubts_about(leaf, setting, suite_, measures_), std::back_inserter(suite_.warnings));
    return leaf;
  }

  /// `schema` and `drift` name their own metric.
  [[nodiscard]] Metric parse_metric(const Setting& setting) const {
    const Setting drift = setting["drift"];
    if (!drift.given() && !setting["schema"].given())
      return measures_ ? Metric::parse_analyzer(setting["metric"]) : Metric::parse(setting["metric"]);
    if (setting["metric"].given() || (drift.given() && setting["schema"].given())) {
      setting.fail("schema and drift each make a check of their own, without a metric",
                   "write '- schema: true' or '- drift: COLUMN'");
    }
    Node mapping = Node::Map{{"type", drift.given() ? "distribution" : "schema"}};
    if (drift.node().is_map()) {
      drift.allow_only({"column", "where", "threshold"});
      mapping.entry("where") = drift["where"].node();
    }
    if (drift.given()) mapping.entry("column") = (drift.node().is_map() ? drift["column"] : drift).text();
    return Metric::parse(setting.with(mapping));
  }

  /// Fills in what the metric implies, and looks at how the keys fit together.
  static void complete(Leaf& leaf, const Setting& setting, const TestSite& site) {
    const bool judges_numbers = has_test(leaf, Judges::numbers);
    if (judges_numbers && leaf.metric.gives(Result::structure))
      setting.fail(leaf.metric.text() + " is a table of values, and this test needs one number",
                   "use a drift check, or only record it");
    if (const Node implied{site.implied_expectation}; !judges_numbers && !site.implied_expectation.empty())
      leaf.tests.insert(leaf.tests.begin(), ExpectTest::parse(setting.with(implied), site));
    const auto takes_tolerance = [](const Test& test) { return kind_of(test).takes_tolerance; };
    if (setting["tolerance"].given() && std::ranges::none_of(leaf.tests, takes_tolerance))
      setting["tolerance"].fail("'tolerance' goes with anomaly or expect");
    if (has_test(leaf, Judges::structures) && leaf.history.last == 0) leaf.history.last = k_structures_compared;
  }

  Join parse_join(const Setting& setting, const std::string& key, Join::Needs needs) {
    for (const std::string& other : condition_keys()) {
      if (other != key && other != "metric" && setting[other].given())
        setting[other].fail(fmt::format("'{}' cannot stand beside {}", other, key), "move it into one of the parts");
    }
    if (!setting[key].node().is_list() || setting[key].items().size() < 2)
      setting[key].fail(fmt::format("{} takes a list of two tests or more", key));
    Join joined{.where = setting.where(), .needs = needs, .parts = {}};
    Mistakes mistakes;
    Names metrics;
    for (const Setting& item : setting[key].items()) {
      mistakes.attempt([&] {
        joined.parts.push_back(parse_part(item, setting["metric"]));
        metrics.push_back(joined.parts.back().metric().text());
      });
    }
    mistakes.raise();
    joined.metric = Metric::named(fmt::format("{}({})", key, join(metrics, ", ")));
    return joined;
  }

  Condition parse_part(const Setting& item, const Setting& shared_metric) {
    item.allow_only(condition_keys());
    if (item["pattern"].given())
      item["pattern"].fail("a pattern cannot be part of a join", "make it a check of its own");
    // "All of these expectations" reads as "all must pass", which is the opposite of what a join does.
    if (item["expect"].given())
      item["expect"].fail("all_of and any_of join signs of trouble, while expect says what is right",
                          R"(write the trouble as a rule, such as judge: "all(#1) < 100")");
    Node written = item.node();
    const bool has_metric = item["metric"].given() || item["schema"].given() || item["drift"].given();
    if (!has_metric && shared_metric.given()) written.entry("metric") = shared_metric.node();
    Condition part = parse(item.with(written));
    if (part.leaf() != nullptr && part.leaf()->tests.empty()) item.fail("each part of a join needs a test");
    return part;
  }

  Suite& suite_;
  bool measures_;
};

Names parse_by(const Setting& setting, const Suite& suite, bool measures) {
  Names columns = setting.texts();
  if (!measures && !columns.empty())
    setting.fail("'by' needs a source", "without one, each stored series is judged alone anyway");
  std::set<std::string> seen;
  for (const auto& [tag, value] : suite.tags) seen.insert(lower(tag));
  for (const std::string& column : columns) {
    if (!seen.insert(lower(column)).second)
      setting.fail(fmt::format("the '{0}' column {1} is named like a tag or another '{0}' column", setting.name(),
                               excerpt(column)),
                   "rename the tag, since each segment becomes one");
  }
  return columns;
}

std::optional<Names> parse_route(const Setting& setting, const Suite& suite) {
  if (!setting.given()) return std::nullopt;
  for (const Setting& name : setting.items()) {
    if (name.node().is_text() && is_one_of(name.text(), suite.target_names)) continue;
    // It is not quoted, since it may well be a URL that was put in the wrong place.
    name.fail("a check's 'notify' takes names of the suite's webhooks, and this is none",
              suite.target_names.empty() ? "give the suite a 'notify', with a name and a url"
                                         : "choose among: " + join(suite.target_names, ", "));
  }
  return setting.texts();
}

Watch parse_watch(const Setting& setting, const Suite& suite, bool measures) {
  if (setting["by"].given()) setting["by"].fail("a watch has its own 'by'", "write watch: {by: [COLUMN]}");
  for (const std::string& key : condition_keys()) {
    if (setting[key].given())
      setting[key].fail(fmt::format("'{}' cannot stand beside watch", key), "make it a check of its own");
  }
  if (!measures) setting["watch"].fail("a watch needs a source", "add one to the suite");
  // Both become tags.
  for (const char* key : {"by", "key"}) (void)parse_by(setting["watch"][key], suite, measures);
  const auto is_unnamed_watch = [](const Check& check) { return check.watch() != nullptr && !check.is_named; };
  if (!setting["name"].given() && std::ranges::any_of(suite.checks, is_unnamed_watch))
    setting.fail("a second watch needs a name");
  return {setting.where(), Metric::named("watch"), WatchRule::parse(setting["watch"], suite.zone)};
}

Check parse_rule_check(const Setting& setting, const Suite& suite) {
  Names others = condition_keys();
  others.emplace_back("watch");
  for (const std::string& key : others) {
    if (setting[key].given())
      setting[key].fail(fmt::format("'{}' cannot stand beside dqdl", key), "make it a check of its own");
  }
  return check_of_rule(dqdl::parse_rule(setting["dqdl"].text(), setting["dqdl"].where()), RuleRole::rule, suite);
}

}  // namespace

std::size_t parse_examples(const Setting& setting, std::size_t fallback) {
  if (!setting.given()) return fallback;
  if (parse_number(setting.text())) return setting.count(0, 100);
  return setting.flag() ? k_default_examples : 0;
}

Check parse_check(const Setting& setting, Suite& suite, bool measures, std::size_t default_examples) {
  if (!setting.node().is_map()) setting.fail("a check must be a mapping", "write it like '- metric: size'");
  Names keys = condition_keys();
  keys.insert(keys.end(), {"watch", "dqdl", "tables", "name", "by", "level", "examples", "owner", "description",
                           "notify", "whole_table"});
  Check check;
  Mistakes mistakes;
  mistakes.attempt([&] { setting.allow_only(keys); });
  mistakes.attempt([&] {
    if (setting["dqdl"].given()) {
      check = parse_rule_check(setting, suite);
      return;
    }
    check.condition = setting["watch"].given() ? Condition{parse_watch(setting, suite, measures)}
                                               : ConditionParser{suite, measures}.parse(setting);
  });
  mistakes.attempt([&] { check.by = parse_by(setting["by"], suite, measures || setting["pattern"].given()); });
  mistakes.attempt([&] { check.examples = parse_examples(setting["examples"], default_examples); });
  mistakes.attempt([&] {
    if (setting["level"].given() && setting["level"].choice({"error", "warning"}) == "warning")
      check.level = Status::warn;
  });
  mistakes.attempt([&] { check.owner = setting["owner"].given() ? setting["owner"].text() : ""; });
  mistakes.attempt([&] { check.description = setting["description"].given() ? setting["description"].text() : ""; });
  mistakes.attempt([&] { check.notify = parse_route(setting["notify"], suite); });
  mistakes.attempt([&] {
    check.is_named = setting["name"].given() && !setting["name"].text().empty();
    if (check.is_named) check.name = setting["name"].text();
  });
  mistakes.attempt([&] {
    check.tables = setting["tables"].texts();
    if (!check.tables.empty() && !suite.tables)
      setting["tables"].fail("a check's 'tables' needs a source of many tables");
  });
  mistakes.attempt([&] {
    check.is_of_whole_table = setting["whole_table"].given() && setting["whole_table"].flag();
    if (check.is_of_whole_table && (check.watch() != nullptr || check.pattern() != nullptr))
      setting["whole_table"].fail("'whole_table' is for a check of a metric");
  });
  mistakes.raise();
  if (check.name.empty()) check.name = default_name(check);
  return check;
}

}  // namespace tidemark
