// What a watch remembers from night to night, and how it goes with the rest of a suite.

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "support/deliveries.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

Delivery in_cents(int night) {
  Delivery delivery = orders_of(night);
  delivery.change("amount", [](const std::string& cell) { return fmt::format("{:.2f}", std::stod(cell) * 100.01); });
  return delivery;
}

TEST_CASE("a fault stays red until it is repaired or marked, and backtest agrees", "[watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: true}]", orders_of, 14);
  for (int night = 14; night < 24; ++night)
    CHECK(is_one_of("magnitude(amount)", metrics_with(verify_night(night, in_cents(night)), "fail")));
  CHECK(must({"backtest", "s.yaml"}).each("checks", "fired") == "10");
  CHECK(verify_night(24, orders_of(24), {"--dry-run"}).each("checks", "status") == "pass");

  must({"mark", "baseline", "--suite", "s.yaml", "--metric", "magnitude(amount)", "--at", date(14)});
  CHECK(verify_night(24, in_cents(24)).each("checks", "status") == "pass");
  CHECK(verify_night(25, orders_of(25)).code == 1);
  CHECK(must({"history", "--suite", "s.yaml", "--metric", "magnitude(amount)"}).json["points"].list().size() == 26);
}

TEST_CASE("a watch takes a level, a sensitivity and a choice of columns", "[watch]") {
  const Sandbox sandbox;
  const auto [check, status] = GENERATE(table<std::string, std::string>({{"watch: true, level: warning", "warn"},
                                                                         {"watch: {sensitivity: low}", "fail"},
                                                                         {"watch: {exclude: ['AM*']}", "pass"},
                                                                         {"watch: {columns: [id, mail]}", "pass"},
                                                                         {"watch: {key: nope}", "error"}}));
  CAPTURE(check);
  learn_feed("checks: [{watch: true}]", orders_of, 14);
  write("s.yaml", replace_all(read_file("s.yaml", 1), "watch: true", check));
  CHECK(verify_night(14, in_cents(14)).item("checks")["status"] == status);
}

TEST_CASE("without examples a watch stores and shows no cell", "[watch]") {
  const Sandbox sandbox;
  learn_feed("examples: false\nchecks: [{watch: {key: shop}}]", shops_of, 10);
  Delivery delivery = shops_of(10);
  delivery.rows[16][1] = "shop18";
  const Ran ran = verify_night(10, delivery);
  CHECK(is_one_of("key_rows(shop)", metrics_with(ran, "fail")));
  must({"repo", "copy", "tidemark.db", "all.json"});
  for (const std::string& cell : {std::string{"shop17"}, std::string{"shop18"}, delivery.rows[5][3]})
    CHECK_FALSE(contains(ran.said + read_file("all.json", 10), cell));
}

TEST_CASE("hours are compared with the same hour of earlier days", "[watch]") {
  const Sandbox sandbox;
  const auto table = [](int last_noon) {
    std::string rows = "t,v\n";
    for (int night = 0; night < 10; ++night) {
      for (int i = 0; i < 5; ++i) rows += fmt::format("{} 03:00:00,{}\n", date(night), night * 5 + i);
      for (int i = 0; i < (night == 9 ? last_noon : 100); ++i)
        rows += fmt::format("{} 15:00:00,{}\n", date(night), night * 100 + i);
    }
    write("t.csv", rows);
  };
  table(100);
  write("s.yaml", "source: t.csv\ntime_column: t\nevery: 12h\nchecks: [{watch: {columns: t}}]");
  must({"backfill", "s.yaml"});
  CHECK(must({"backtest", "s.yaml"}).each("checks", "fired") == "0");
  table(5);
  CHECK(is_one_of("size", metrics_with(cli({"verify", "s.yaml", "--at", date(9) + " 12:00"}), "fail")));
}

TEST_CASE("a database gives the verdicts that a file of its rows gives", "[watch][database][slow]") {
  const Sandbox sandbox;
  const std::string location = fresh_database(GENERATE(from_range(at_hand({"source.db", "postgres", "trino"}))));
  CAPTURE(location);
  Delivery all{orders_of(0).header};
  for (int night = 0; night < 10; ++night) {
    Delivery delivery = night == 9 ? in_cents(night) : orders_of(night);
    if (night == 9) delivery.fill("mail", "", 2);
    all.rows.insert(all.rows.end(), delivery.rows.begin(), delivery.rows.end());
  }
  write("all.csv", all.csv());
  load_table(location, "orders",
             {"id bigint", "placed timestamp", "country text", "status text", "amount double", "mail text"}, "all.csv");
  const std::string watch = GENERATE("true", "{by: country}", "{key: id}");
  const auto verdicts = [&](const std::string& source) {
    std::filesystem::remove("tidemark.db");
    write("s.yaml", fmt::format("dataset: orders\nsource: {}\ntime_column: placed\nevery: 1d\nchecks: [{{watch: {}}}]",
                                source, watch));
    must({"backfill", "s.yaml", "--to", date(8)});
    const Ran ran = cli({"verify", "s.yaml", "--at", date(9)});
    CHECK(is_one_of("completeness(mail)", metrics_with(ran, "fail")));
    return ran.each("checks", "status") + ran.each("checks", "metric") + ran.each("checks", "message");
  };
  const std::string expected = verdicts("all.csv");
  CHECK(verdicts("{url: '" + location + "', table: orders}") == expected);
}

TEST_CASE("the order of rows, even of a sampled table, changes no verdict", "[watch]") {
  const Sandbox sandbox;
  const auto large = [](int /*night*/) {
    Delivery delivery{{"n", "word"}};
    for (int i = 0; i < 30'000; ++i) delivery.rows.push_back({std::to_string(i), fmt::format("w{}", i % 7)});
    return delivery;
  };
  learn_feed("checks: [{watch: true}]", large, 1);
  Delivery reversed = large(1);
  std::ranges::reverse(reversed.rows);
  CHECK(metrics_with(verify_night(1, reversed), "warn") == Names{"repeated_data"});
  const Ran magnitudes = must({"history", "--suite", "s.yaml", "--metric", "magnitude(n)"});
  CHECK(magnitudes.item("points", 0)["value"] == magnitudes.item("points", 1)["value"]);
}

TEST_CASE("the week after a new size was accepted is guarded too", "[watch]") {
  const Sandbox sandbox;
  const auto grown = [](int night) {
    Delivery delivery = orders_of(night);
    for (Names row : orders_of(night + 700).rows) {
      row[1].replace(0, date(night).size(), date(night));
      delivery.rows.push_back(row);
    }
    return delivery;
  };
  learn_feed("checks: [{watch: {exclude: id}}]", orders_of, 17);
  CHECK(is_one_of("size", metrics_with(verify_night(17, grown(17)), "fail")));
  must({"mark", "baseline", "--suite", "s.yaml", "--metric", "size", "--at", date(17)});
  for (const int night : {18, 19, 20})
    CHECK_FALSE(is_one_of("size", metrics_with(verify_night(night, grown(night)), "fail")));
  Delivery cut = grown(21);
  cut.rows.resize(60);
  CHECK(is_one_of("size", metrics_with(verify_night(21, cut), "fail")));
  cut = grown(22);
  cut.rows.resize(60);
  CHECK(is_one_of("size", metrics_with(verify_night(22, cut), "fail")));
}

TEST_CASE("accepting that one key is gone does not excuse the next", "[watch]") {
  const Sandbox sandbox;
  const auto without = [](int night, std::size_t closed) {
    Delivery delivery = shops_of(night);
    delivery.rows.resize(delivery.rows.size() - closed);
    return delivery;
  };
  learn_feed("checks: [{watch: {key: shop}}]", shops_of, 10);
  CHECK(verify_night(10, without(10, 1)).code == 1);
  must({"mark", "baseline", "--suite", "s.yaml", "--metric", "key_rows(shop)", "--tag", "shop=shop20", "--at",
        date(10)});
  for (const int night : {10, 11}) CHECK(verify_night(night, without(night, 1)).code == 0);
  CHECK(metrics_with(verify_night(12, without(12, 2)), "fail") == Names{"key_rows(shop)"});
}

}  // namespace
}  // namespace tidemark
