// What a watch sees in one damaged night.

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "support/deliveries.hpp"

namespace tidemark {
namespace {

using Damage = std::function<void(Delivery&)>;

Damage scaled(const char* column, double factor, std::size_t step = 1) {
  return [=](Delivery& table) {
    table.change(
        column, [&](const std::string& cell) { return fmt::format("{:.10g}", std::stod(cell) * factor); }, step);
  };
}

Damage filled(const char* column, const char* cell, std::size_t step) {
  return [=](Delivery& table) { table.fill(column, cell, step); };
}

Damage replaced(const char* column, const std::string& from, const std::string& to, std::size_t step = 1) {
  return [=](Delivery& table) {
    table.change(
        column, [&](const std::string& cell) { return replace_all(cell, from, to); }, step);
  };
}

void check_damages(const Deliveries& deliveries, int night,
                   const std::vector<std::pair<const char*, Damage>>& damages) {
  CHECK(verify_night(night, deliveries(night), {"--dry-run"}).each("checks", "status") == "pass");
  for (const auto& [metric, damage] : damages) {
    Delivery delivery = deliveries(night);
    damage(delivery);
    const Names failed = metrics_with(verify_night(night, delivery, {"--dry-run"}), "fail");
    CAPTURE(metric, failed);
    CHECK(is_one_of(metric, failed));
  }
}

TEST_CASE("the word that has made text of a column of numbers is named, and held back", "[watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: true}]", orders_of, 10);
  Delivery delivery = orders_of(10);
  delivery.rows.at(7).at(4) = "err";
  const Ran ran = verify_night(10, delivery, {"--failing-rows", "bad.csv"});
  CHECK(ran.json["rows"]["failing"] == 1);
  CHECK_SAYS(read_file("bad.csv", 1), ",err,");
  CHECK_SAYS(ran.said, "\"err\"");
}

TEST_CASE("a large table whose size has never varied may not lose a tenth of its rows", "[watch]") {
  const Sandbox sandbox;
  const auto accounts = [](int night, int rows) {
    Delivery delivery{{"id", "balance"}};
    for (int id = 0; id < rows; ++id)
      delivery.rows.push_back({std::to_string(id), std::to_string((id * 7 + night * id) % 997)});
    return delivery;
  };
  learn_feed(
      "checks: [{watch: true}]", [&](int night) { return accounts(night, 8000); }, 9);
  CHECK(verify_night(9, accounts(9, 7980), {"--dry-run"}).code == 0);
  CHECK(is_one_of("size", metrics_with(verify_night(9, accounts(9, 7200)), "fail")));
}

TEST_CASE("a watch names the signal of each kind of damage", "[watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: true}]", orders_of, 23);
  check_damages(orders_of, 23,
                {{"size", [](Delivery& table) { table.rows.resize(80); }},  // As on a usual Sunday.
                 {"size", [](Delivery& table) { table.rows.clear(); }},
                 {"repeated_rows", [](Delivery& table) { std::copy_n(table.rows.begin(), 30, table.rows.rbegin()); }},
                 {"repeated_data", [](Delivery& table) { table = orders_of(22); }},
                 {"column_exists(mail)", [](Delivery& table) { table.header.back() = "email"; }},

                 {"column_exists(email)", [](Delivery& table) { table.header.back() = "email"; }},
                 {"kind_changed(amount)", filled("amount", "free", 50)},
                 {"completeness(mail)", filled("mail", "", 3)},
                 {"placeholder_share(mail)", filled("mail", "unknown", 8)},
                 {"top_share(status)", filled("status", "paid", 1)},
                 {"new_value_share(status)", replaced("status", "open", "pending")},
                 {"usual_value_share(country)", replaced("country", "FR", "IT")},
                 {"repeated_share(id)", filled("id", "23001", 10)},
                 {"magnitude(amount)", scaled("amount", 100)},
                 {"magnitude_spread(amount)", scaled("amount", 1000, 4)},
                 {"negative_share(amount)", scaled("amount", -1)},
                 {"zero_share(amount)", filled("amount", "0", 3)},
                 {"highest(amount)", scaled("amount", 1000, 500)},
                 {"whole_share(amount)", replaced("amount", ".", "")},
                 {"padded_share(status)", replaced("status", "paid", "paid ", 4)},
                 {"garbled_share(mail)", replaced("mail", "a", "Ã¤", 10)},
                 {"lower_case_share(country)", replaced("country", "DE", "de")},
                 {"new_shape_share(mail)", replaced("mail", "@", " at ", 2)},
                 {"text_length(mail)", replaced("mail", "example", "x")},
                 {"newest_age(placed)", replaced("placed", date(23), date(22))},
                 {"midnight_share(placed)", [](Delivery& table) { table.fill("placed", date(23) + " 00:00:00", 2); }}});
}

TEST_CASE("a watch judges each key by its own past", "[watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: {key: shop}}]", shops_of, 15);
  check_damages(shops_of, 15,
                {{"key_value(total)", [](Delivery& table) { table.rows[0][3] += "0"; }},
                 {"key_value(total)", [](Delivery& table) { table.rows[4][3] = shops_of(5).rows[4][3]; }},
                 {"key_value(sold)", [](Delivery& table) { table.rows[9][2] = "0"; }},
                 {"key_rows(shop)", [](Delivery& table) { table.rows.pop_back(); }},
                 {"key_rows(shop)", [](Delivery& table) { table.rows.push_back(table.rows[3]); }}});
  Delivery typo = shops_of(15);
  typo.rows[0][3] += "0";
  const Ran ran = verify_night(15, typo);
  CHECK(ran.item("checks")["tags"]["shop"] == "shop1");
  CHECK_SAYS(ran.item("checks")["message"].text(), "total of shop 'shop1' jumped to ");
}

TEST_CASE("beyond the limit on keys, a watch says so and still finds repeats", "[watch]") {
  const Sandbox sandbox;
  write("s.yaml", "source: feed/{date}.csv\nchecks: [{watch: {key: k}}]");
  Delivery many{{"k"}};
  for (int i = 0; i < 5001; ++i) many.rows.push_back({fmt::format("k{}", i)});
  const Ran first = verify_night(0, many);
  CHECK(first.code == 0);
  CHECK_SAYS(strict_json(first.json["notices"]), "5,000");
  many.rows.push_back({"k7"});
  CHECK(metrics_with(verify_night(1, many), "fail") == Names{"repeated_keys(k)"});
}

TEST_CASE("a watch sees in a segment what the whole table hides", "[watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: {by: country}}]", orders_of, 23);
  Delivery delivery = orders_of(23);
  for (Names& row : delivery.rows) {
    if (row[2] == "IT") row[4] = fmt::format("{:.2f}", std::stod(row[4]) / 5);
  }
  const Ran ran = verify_night(23, delivery);
  CHECK(ran.item("checks")["metric"] == "magnitude(amount)");
  CHECK(ran.item("checks")["status"] == "fail");
  CHECK(ran.item("checks")["tags"]["country"] == "IT");
}

TEST_CASE("what drifts by nature does not alarm", "[watch][slow]") {
  const Sandbox sandbox;
  const auto drifting = [](int night) {
    Delivery delivery = orders_of(night);
    delivery.header.insert(delivery.header.end(), {"month", "celsius", "version"});
    for (Names& row : delivery.rows)
      row.insert(row.end(),
                 {date(night).substr(5, 2), fmt::format("{:.1f}", std::stod(row[4]) / 10 + night / 2.0 - 20), "v2"});
    return delivery;
  };
  learn_feed("checks: [{watch: true}]", drifting, 70);
  const Ran replayed = must({"backtest", "s.yaml"});
  CHECK(replayed.each("checks", "judged") == "63");
  CHECK(replayed.each("checks", "fired") == "0");
}

TEST_CASE("what needs no history is judged from the start", "[watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: true}]", orders_of, 1);
  CHECK(verify_night(1, orders_of(1), {"--dry-run"}).each("checks", "status") == "learning");
  CHECK(metrics_with(verify_night(1, orders_of(0), {"--dry-run"}), "fail") == Names{"repeated_data"});
  Delivery emptied = orders_of(1);
  emptied.fill("status", "");
  CHECK(metrics_with(verify_night(1, emptied), "fail") == Names{"completeness(status)"});
}

}  // namespace
}  // namespace tidemark
