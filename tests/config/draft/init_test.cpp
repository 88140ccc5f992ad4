#include "base/document.hpp"
#include "base/yaml.hpp"
#include "config/draft/suite_draft.hpp"
#include "support/deliveries.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

std::string orders(int count, bool with_mail = true) {
  std::string rows = "order id;Amount (EUR);mail\n";
  for (int i = 1; i <= count; ++i)
    rows += std::to_string(i) + ";" + std::to_string(i % 9) + ",5;" + (with_mail && i % 10 > 0 ? "a@b.org\n" : "NA\n");
  return rows;
}

TEST_CASE("init writes a suite that passes on its data and catches broken copies", "[draft]") {
  const Sandbox sandbox;
  write("data/orders.csv", orders(200));
  write("job/keep", "");
  must({"init", "data/orders.csv", "--null", "NA", "-o", "job/s.yaml"});
  CHECK(cli({"init", "data/orders.csv", "-o", "job/s.yaml"}).code == 2);
  for (int i = 0; i < 8; ++i) must({"verify", "job/s.yaml", "--at", date(i)});
  for (const auto& [content, metric] :
       {std::pair{orders(100), "size"}, std::pair{orders(200, false), "completeness(mail)"},
        std::pair{orders(199) + "7;1,5;a@b.org\n", "primary_key(order id)"}}) {
    write("data/orders.csv", content);
    CAPTURE(metric);
    CHECK(is_one_of(metric, metrics_with(cli({"verify", "job/s.yaml", "--at", date(8)}), "fail")));
  }
}

TEST_CASE("SkyWalking's rules become a suite, and the rest is named", "[draft]") {
  const Sandbox sandbox;
  write("alarms.yml", R"(rules:
  slow_rule: {metrics-name: time, op: ">", threshold: 10, period: 5, count: 2, message: "{name} is slow", tags: {a: b}}
  tail_rule: {metrics-name: rank, op: ">", threshold: "-,-,-,5,9", only-as-condition: true}
  ignored: {metrics-name: x}
composite-rules:
  both_rule: {expression: slow_rule && tail_rule}
webhooks: [http://127.0.0.1/s3cret]
)");
  const auto [version, statuses] = GENERATE(table<std::string, std::string>({{"8", "fail fail"}, {"6", "pass pass"}}));
  const Ran converted =
      must({"init", "--from-skywalking", "alarms.yml", "--skywalking-version", version, "-o", "s.yaml"});
  for (const char* named : {"tags of slow_rule", "ignored", "rank_p50", "WEBHOOK_URL_1"})
    CHECK_SAYS(strict_json(converted.json["notices"]), named);
  CHECK_FALSE(contains(converted.said, "s3cret"));
  write("m.csv",
        "time,entity,metric,value\n2026-03-09 10:00,a,time,11\n2026-03-09 10:01,a,time,11\n2026-03-09 "
        "10:01,a,rank_p95,6\n2026-03-09 10:01,a,rank_p99,6\n");
  must({"record", "m.csv"});
  CHECK(cli({"verify", "s.yaml", "--at", "2026-03-09 10:01", "--dry-run"}).each("checks", "status") == statuses);
}

TEST_CASE("init names datasets apart", "[draft]") {
  const Sandbox sandbox;
  for (const char* file : {"sales2.csv", "orders-2026-03-09.csv", "shop/1.csv"}) write(file, "id\n1\n");
  CHECK_SAYS(must({"init", "sales2.csv"}).json["suite"].text(), "dataset: sales2\n");
  CHECK_SAYS(must({"init", "orders-2026-03-09.csv"}).json["suite"].text(), "dataset: orders\n");
  CHECK_SAYS(must({"init", "shop/*.csv"}).json["suite"].text(), "dataset: shop\n");
  CHECK_SAYS(must({"init", "shop/*.csv", "-o", "carts.yaml"}).json["suite"].text(), "dataset: carts\n");
}

TEST_CASE("a drafted suite reads back as it was drafted, whatever its texts hold", "[draft]") {
  const Names pieces{"a",  " ",  ": ",   "#", "${X}", "*", "[",  "}", ",", "'", "\"",
                     "\\", "\n", "null", "~", "- ",   "é", "\t", "?", "&", "!", "%"};
  check_property([&] {
    const std::string text = any::text(pieces);
    const Node keys = Node::Map{{"name", text}, {"by", Node::List{text}}};
    Mistakes mistakes;
    const Node read =
        expand_variables(parse_yaml(write_suite({{{"dataset", text, text}}, {{keys, text}}}), ""), "", mistakes);
    return read["dataset"] == text && read["checks"] == Node{Node::List{keys}};
  });
}

}  // namespace
}  // namespace tidemark
