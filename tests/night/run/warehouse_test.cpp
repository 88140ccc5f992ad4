#include "base/json.hpp"
#include "support/deliveries.hpp"
#include "support/http_server.hpp"
#include "support/servers.hpp"
#include "support/small_shop.hpp"

namespace tidemark {
namespace {

constexpr const char* k_short_load = "DELETE FROM orders WHERE placed >= '{day} 11:00:00'";

TEST_CASE("a fault in a warehouse is one incident, of the table where it begins", "[warehouse][slow]") {
  struct Case {
    std::string table;
    std::string sql;
    std::string says;
  };
  SmallShop shop{GENERATE(from_range(at_hand({"w.db", "postgres"})))};
  shop.learn(10);
  shop.load();
  const std::string tonight = "'" + date(shop.today()) + "'";
  const std::vector<Case> cases{
      {"orders", "DELETE FROM orders WHERE date(placed) = '" + date(9) + "' AND id % 3 = 0", date(9) + " are gone"},
      {"orders", "UPDATE orders SET channel = 'post' WHERE placed < '" + date(15) + "' AND id % 50 = 0",
       "channel has changed"},
      {"orders", "UPDATE orders SET status = 'new', changed = placed WHERE changed > placed AND changed >= " + tonight,
       "older row"},
      {"orders", "UPDATE orders SET total = total - 1 WHERE id % 9 = 0 AND placed >= " + tonight, "total"},
      {"orders", "DELETE FROM orders WHERE channel = 'web' AND placed >= " + tonight, R"({"channel":"web"})"},
      {"items", "UPDATE items SET id = id - 3000 WHERE id % 20 = 0 AND added >= " + tonight, "id"},
      {"payments", "UPDATE payments SET order_id = order_id + 500 WHERE id % 10 = 0 AND paid >= " + tonight,
       "order_id"},
      {"customers", "DELETE FROM customers WHERE joined >= " + tonight, "no rows"},
  };
  for (const Case& fault : cases) {
    CAPTURE(fault.sql);
    shop.run("CREATE TABLE zz AS SELECT * FROM " + fault.table);
    shop.run(fault.sql);
    const Ran ran = shop.verify({"--dry-run", "--table", "[a-y]*"});
    CHECK(ran.code == 1);
    CHECK(ran.each("incidents", "dataset") == fault.table);
    CHECK_SAYS(stored_json(ran.json["incidents"]) + ran.each("checks", "message"), fault.says);
    for (const std::string& sql :
         Names{"DELETE FROM " + fault.table, "INSERT INTO " + fault.table + " SELECT * FROM zz", "DROP TABLE zz"})
      shop.run(sql);
  }
  CHECK(shop.verify().code == 0);
}

TEST_CASE("one cause is announced once, answered once, and ends once", "[warehouse]") {
  HttpServer chat;
  SmallShop shop;
  shop.learn(2, "notify: {url: '" + chat.url() + "', format: slack}\n");
  const std::size_t before = chat.requests().size();
  const Ran red = shop.night({"CREATE TABLE zz AS SELECT * FROM orders", k_short_load}, {"--table", "[a-y]*"});
  REQUIRE(red.each("incidents", "dataset") == "orders");
  CHECK(stored_json(red.item("incidents")["affected"]) == R"(["items","payments","takings"])");
  CHECK(chat.requests().size() == before + 1);
  CHECK(cli({"incidents", "--suite", "s.yaml"}).each("incidents", "id") == red.each("incidents", "id"));

  must({"ack", red.each("incidents", "id"), "--suite", "s.yaml"});
  CHECK(shop.verify({"--table", "[a-y]*"}).code == 0);

  const Ran repaired =
      shop.night({"INSERT INTO orders SELECT * FROM zz WHERE id NOT IN (SELECT id FROM orders)", "DROP TABLE zz"});
  CAPTURE(repaired.each("incidents", "summary"));
  CHECK(repaired.code == 0);
  CHECK(repaired.each("resolved", "id") == red.each("incidents", "id"));
  CHECK(chat.requests().size() == before + 2);
}

TEST_CASE("lost history stays red until it is accepted", "[warehouse][slow]") {
  SmallShop shop;
  shop.learn(8);
  CHECK(shop.night({"DELETE FROM payments WHERE date(paid) = '" + date(12) + "'"}).code == 1);
  for (int night = 0; night < 20; ++night) REQUIRE(shop.night().each("incidents", "dataset") == "payments");
  must({"accept", "--all", "--suite", "s.yaml"});
  for (int night = 0; night < 3; ++night) CHECK(shop.night().code == 0);
  CHECK(shop.night({"DELETE FROM payments WHERE date(paid) = '" + date(30) + "'"}).code == 1);
}

TEST_CASE("late rows and ripening orders raise no alarm in a hundred nights", "[warehouse][slow]") {
  SmallShop shop;
  shop.learn(0);
  int red = 0;
  for (int night = 0; night < 100; ++night) red += shop.night().code;
  CHECK(red <= 3);
  CHECK(shop.night({"DELETE FROM items WHERE date(added) = '" + date(3) + "'"}).code == 1);
}

TEST_CASE("lookback bounds the past that is read", "[warehouse]") {
  SmallShop shop{"w.db", 35};
  shop.learn(1, "lookback: 10d\n");
  CHECK(shop.night({"DELETE FROM payments WHERE date(paid) = '" + date(2) + "'"}).code == 0);
  CHECK(shop.night({"DELETE FROM payments WHERE date(paid) = '" + date(30) + "'"}).code == 1);
}

TEST_CASE("history follows a table once its rename is accepted", "[warehouse]") {
  SmallShop shop;
  shop.learn(1);
  const auto renamed_night = [&](const Names& damage) {
    shop.load(damage);
    shop.run("ALTER TABLE payments RENAME TO receipts");
    Ran ran = shop.verify();
    shop.run("ALTER TABLE receipts RENAME TO payments");
    return ran;
  };
  const Ran gone = renamed_night({});
  REQUIRE(gone.code == 3);
  CHECK_SAYS(must({"accept", gone.item("incidents")["id"].text(), "--suite", "s.yaml"}).said, "receipts");
  CHECK(renamed_night({}).code == 0);
  CHECK(renamed_night({"DELETE FROM payments WHERE paid >= '{day} 10:00:00'"}).each("incidents", "dataset") ==
        "receipts");
  CHECK(must({"backtest", "s.yaml", "--table", "orders"}).said.find("receipts") == std::string::npos);
}

TEST_CASE("history follows a column once its rename is accepted", "[warehouse]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: true}]", orders_of, 28);
  const auto renamed = [](int night) {
    Delivery delivery = orders_of(night);
    std::ranges::replace(delivery.header, std::string{"amount"}, std::string{"sum_paid"});
    return delivery;
  };
  REQUIRE(verify_night(28, renamed(28)).code == 1);
  must({"accept", "--all", "--suite", "s.yaml"});
  CHECK(verify_night(29, renamed(29)).code == 0);
  Delivery in_cents = renamed(30);
  in_cents.change("sum_paid", [](const std::string& cell) { return std::to_string(100 * std::stod(cell)); });
  CHECK(is_one_of("magnitude(sum_paid)", metrics_with(verify_night(30, in_cents), "fail")));
}

}  // namespace
}  // namespace tidemark
