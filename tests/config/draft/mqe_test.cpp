#include "config/draft/mqe.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

std::string in_words(const MqeCondition& condition) {
  if (const auto& minutes = condition.count) {
    return exact_number(minutes->count) + "x " + minutes->metric + std::string{operator_text(minutes->threshold.op)} +
           exact_number(minutes->threshold.value);
  }
  Names parts;
  for (const MqeCondition& part : condition.parts) parts.push_back(in_words(part));
  return "(" + join(parts, condition.needs_all ? " and " : " or ") + ")";
}

TEST_CASE("an expression that counts minutes past a threshold is read", "[draft]") {
  const auto [expression, expected] = GENERATE(table<std::string, std::string>({
      {"sum(time > 1000) >= 3", "3x time>1000"},
      {"sum(time>=5)>3", "4x time>=5"},
      {"sum((sla / 100) < 75.1) >= 2", "2x sla<7510"},
      {"max(time * 2) > 10", "1x time>5"},
      {"sum(a_percentile{_='0,4'} > 9) >= 3", "(3x a_percentile_p50>9 or 3x a_percentile_p99>9)"},
      {"sum(a{p='90'} > 9) >= 3", "3x a_p90>9"},
      {"(sum(a > 1) >= 2) * (min(b) < 0) == 1", "(2x a>1 and 1x b<0)"},
      {"max(a) > 1 || max(b) > 1 && max(c) > 1", "(1x a>1 or (1x b>1 and 1x c>1))"},
  }));
  CHECK(in_words(parse_mqe(expression)) == expected);
}

TEST_CASE("any other expression is refused with its reason", "[draft]") {
  const auto [expression, reason] = GENERATE(table<std::string, std::string>({
      {"avg(time) > 1000", "avg"},
      {"sum(time) > 1000", "no count of minutes"},
      {"sum(time > 1) < 3", "no count of minutes"},
      {"min(time) > 1", "no count of minutes"},
      {"sum(increase(a, 3) > 1) > 1", "calls increase"},
      {"sum(a{status='5xx'} > 1) > 1", "label status"},
      {"sum(a > b) > 1", "no threshold form"},
      {"(max(a) > 1) == 0", "does not"},
  }));
  const std::string& part = reason;
  const std::string& text = expression;
  CHECK_THROWS_WITH(parse_mqe(text), Catch::Matchers::Predicate<std::string>(
                                         [&](const std::string& what) { return contains(what, part); }));
}

TEST_CASE("rules with expressions become windows, and those that cannot are named", "[draft]") {
  const Sandbox sandbox;
  write("alarms.yml", R"(rules:
  slow_rule: {expression: sum(time > 10) >= 2, period: 5, exclude-names: [b]}
  mean_rule: {expression: avg(time) > 10, period: 5}
hooks:
  webhook: {default: {is-default: true, urls: [http://127.0.0.1/s3cret]}}
  slack: {team: {webhooks: [http://127.0.0.1/s3cret]}}
)");
  const Ran converted = must({"init", "--from-skywalking", "alarms.yml", "-o", "s.yaml"});
  for (const char* named : {"mean_rule, since avg", "slack.team", "WEBHOOK_URL_1"})
    CHECK_SAYS(strict_json(converted.json["notices"]), named);
  CHECK_FALSE(contains(converted.said, "s3cret"));
  write("m.csv",
        "time,entity,value\n2026-03-09 10:00,a,11\n2026-03-09 10:03,a,11\n2026-03-09 10:03,b,11\n2026-03-09 "
        "10:03,c,11\n");
  must({"record", "m.csv", "--metric", "time"});
  CHECK(cli({"verify", "s.yaml", "--at", "2026-03-09 10:03", "--dry-run"}).each("checks", "status") == "fail pass");
}

}  // namespace
}  // namespace tidemark
