// The rules that a watch learns, broken by a few rows.
#include <fmt/format.h>

#include <random>

#include "base/files.hpp"
#include "support/deliveries.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

enum SaleColumn : std::size_t {
  id,
  placed,
  shipped,
  hour,
  shop,
  city,
  sku,
  pieces,
  price,
  net,
  tax,
  total,
  coupon,
  off
};

constexpr int k_nights = 14;

Delivery sales_of(int night, std::size_t rows = 200) {
  std::mt19937 random{static_cast<unsigned>(night)};
  const auto below = [&](unsigned end) { return static_cast<int>(random() % end); };
  const auto money = [](int cents) { return fmt::format("{}.{:02}", cents / 100, cents % 100); };
  Delivery sales{{"id", "placed", "shipped", "hour", "shop", "city", "sku", "pieces", "price", "net", "tax", "total",
                  "coupon", "off"}};
  while (sales.rows.size() < rows) {
    const int start = below(20);
    const int place = below(12);
    const int count = 1 + below(5);
    const int cents = 100 + below(9000);
    const int taxed = below(900);
    const bool has_coupon = below(3) == 0;
    sales.rows.push_back(
        {std::to_string(1'000'000 + night * 100'000 + static_cast<int>(sales.rows.size())),
         fmt::format("{} {:02}:{:02}:00", date(night), start, below(60)),
         fmt::format("{} {:02}:00:00", date(night), start + 1 + below(3)), std::to_string(start),
         fmt::format("s{}", place), fmt::format("city{}", place % 4), fmt::format("AB-{:05}", below(90'000)),
         std::to_string(count), money(cents), money(count * cents), money(taxed), money(count * cents + taxed),
         has_coupon ? fmt::format("c{}", below(3)) : "", has_coupon ? std::to_string(1 + below(30)) : ""});
  }
  return sales;
}

using RowEdit = std::function<void(Names& row)>;

/// In four of its rows.
Delivery damaged(int night, const RowEdit& edit, std::size_t rows = 200, std::size_t first = 7) {
  Delivery sales = sales_of(night, rows);
  for (std::size_t row = first; row < rows; row += rows / 4) edit(sales.rows[row]);
  return sales;
}

RowEdit set(SaleColumn column, const std::string& cell) {
  return [=](Names& row) { row[column] = cell; };
}

void lose_the_tax(Names& row) { row[total] = row[net]; }

void learn_sales(const std::string& watch = "watch: true", std::size_t rows = 200) {
  learn_feed(
      "checks: [{" + watch + "}]", [=](int night) { return sales_of(night, rows); }, k_nights);
}

std::size_t rows_in(const std::string& file) { return split(trim(read_file(file, 16)), '\n').size() - 1; }

struct RuleBreak {
  std::string metric;
  RowEdit edit;
};

const std::vector<RuleBreak>& breaches() {
  static const std::vector<RuleBreak> k_all{
      {"never_empty(city)", set(city, "")},
      {"one_sign(off)", [](Names& row) { row[coupon] = "c1", row[off] = "-3"; }},
      {"always_whole(off)", [](Names& row) { row[coupon] = "c1", row[off] = "2.5"; }},
      {"known_values(coupon)", [](Names& row) { row[coupon] = "c7", row[off] = "2"; }},
      {"one_shape(sku)", set(sku, "AB-1234")},
      {"one_case(sku)", set(sku, "ab-12345")},
      {"never_twice(id)", [](Names& row) { row[id] = std::to_string(std::stoi(row[id]) + 1); }},
      {"new_each_night(id)", [](Names& row) { row[id] = std::to_string(std::stoi(row[id]) - 200'000); }},
      {"in_order(placed, shipped)", [](Names& row) { std::swap(row[placed], row[shipped]); }},
      {"adds_up(total, net, tax)", lose_the_tax},
      {"multiplies_out(net, pieces, price)", [](Names& row) { row[pieces] = row[pieces] == "2" ? "3" : "2"; }},
      {"settled_by(city, shop)", [](Names& row) { row[city] = row[city] == "city1" ? "city2" : "city1"; }},
      {"part_of_time(hour, placed)", [](Names& row) { row[hour] = row[hour] == "4" ? "5" : "4"; }},
      {"empty_together(off, coupon)", [](Names& row) { row[coupon] = "c1", row[off] = ""; }},
  };
  return k_all;
}

/// Each is one incident, and its rows are shown and written.
void check_breaches(const std::function<void(const Delivery&)>& bring, std::size_t rows) {
  for (const auto& [metric, edit] : breaches()) {
    CAPTURE(metric);
    bring(damaged(k_nights, edit, rows));
    const Ran ran = cli({"verify", "s.yaml", "--at", date(k_nights), "--dry-run", "--failing-rows", "bad.csv"});
    CAPTURE(ran.said);
    CHECK(is_one_of(metric, metrics_with(ran, "fail")));
    CHECK(ran.json["incidents"].list().size() == 1);
    CHECK_SAYS(ran.said, "tonight not in 4 rows");
    CHECK_SAYS(ran.said, "example_rows");
    CHECK(rows_in("bad.csv") == (metric == "never_twice(id)" ? 8 : 4));
  }
}

TEST_CASE("four rows that break a learnt rule fail the night", "[watch][rules]") {
  const Sandbox sandbox;
  learn_sales();
  check_breaches([](const Delivery& sales) { deliver(k_nights, sales); }, 200);
  CHECK(verify_night(k_nights, sales_of(k_nights)).json["status"] == "pass");
}

TEST_CASE("rows beyond the sample are held to the rules", "[watch][rules][slow]") {
  const Sandbox sandbox;
  constexpr std::size_t k_rows = 21'000;
  learn_sales("watch: true", k_rows);
  check_breaches([](const Delivery& sales) { deliver(k_nights, sales); }, k_rows);
}

TEST_CASE("a list that is kept as digests is held to all rows, and names them", "[watch][rules][privacy][slow]") {
  const Sandbox sandbox;
  constexpr std::size_t k_rows = 21'000;
  learn_sales("watch: true, examples: false", k_rows);
  const Delivery sales = damaged(
      k_nights, [](Names& row) { row[coupon] = "c7", row[off] = "2"; }, k_rows);
  const Ran ran = verify_night(k_nights, sales, {"--failing-rows", "bad.csv"});
  CHECK_SAYS(ran.said, "coupon has a known value in every row of 13 nights; tonight not in 4 rows");
  CHECK(rows_in("bad.csv") == 4);
}

TEST_CASE("repeated rows and a key that is out are written as failing rows", "[watch][rows]") {
  const Sandbox sandbox;
  const Names to_file{"--failing-rows", "bad.csv"};
  SECTION("rows") {
    learn_feed("checks: [{watch: {exclude: [id]}}]", orders_of, k_nights);
    Delivery orders = orders_of(k_nights);
    for (std::size_t row = 0; row < 30; ++row) orders.rows.push_back(Names{orders.rows[row]});
    CHECK(is_one_of("repeated_rows", metrics_with(verify_night(k_nights, orders, to_file), "fail")));
    CHECK(rows_in("bad.csv") == 60);
  }
  SECTION("a key") {
    learn_feed(std::string{"checks: [{watch: {key: shop}, examples: "} + GENERATE("3", "false") + "}]", shops_of,
               k_nights);
    Delivery shops = shops_of(k_nights);
    shops.rows.push_back(Names{shops.rows[3]});
    CHECK(verify_night(k_nights, shops, to_file).code == 1);
    CHECK(rows_in("bad.csv") == 2);
    CHECK_SAYS(read_file("bad.csv", 1), "key_rows");
  }
}

TEST_CASE("a database holds its rows to the rules as a file does", "[watch][rules][database][slow]") {
  const Sandbox sandbox;
  const std::string location = fresh_database(GENERATE(from_range(at_hand({"source.db", "postgres"}))));
  constexpr std::size_t k_rows = 1'200;
  const auto load = [&](const Delivery& sales) {
    write("all.csv", sales.csv());
    run_sql(location, "DROP TABLE IF EXISTS sales");
    load_table(
        location, "sales",
        {"id bigint", "placed timestamp", "shipped timestamp", "hour bigint", "shop text", "city text", "sku text",
         "pieces bigint", "price double", "net double", "tax double", "total double", "coupon text", "off double"},
        "all.csv");
  };
  Delivery all = sales_of(0, k_rows);
  for (int night = 1; night < k_nights; ++night)
    std::ranges::move(sales_of(night, k_rows).rows, std::back_inserter(all.rows));
  load(all);
  write("s.yaml",
        "source: {url: '" + location + "', table: sales}\ntime_column: placed\nevery: 1d\nchecks: [{watch: true}]");
  must({"backfill", "s.yaml"});
  check_breaches(load, k_rows);
}

TEST_CASE("a broken rule stays red until it is repaired or accepted, and a new value settles", "[watch][rules][slow]") {
  const Sandbox sandbox;
  learn_sales();
  int night = k_nights;
  const auto nights = [&](int count, const RowEdit& edit) {
    std::string initials;
    for (; count > 0; --count, ++night)
      initials += verify_night(night, damaged(night, edit)).json["status"].text().at(0);
    return initials;
  };
  const RowEdit nothing = [](Names& /*row*/) {};
  SECTION("repaired") {
    CHECK(nights(6, lose_the_tax) == "ffffff");
    CHECK(nights(1, nothing) == "p");
    CHECK(nights(1, lose_the_tax) == "f");
  }
  SECTION("accepted") {
    CHECK(nights(1, lose_the_tax) == "f");
    must({"accept", "--all", "--suite", "s.yaml"});
    CHECK(nights(4, lose_the_tax) == "pppp");
    CHECK(nights(1, set(sku, "12")) == "f");
  }
  SECTION("a new value") { CHECK(nights(6, breaches()[3].edit) == "fffppp"); }
  SECTION("a renamed watch keeps its rules") {
    CHECK(nights(1, lose_the_tax) == "f");
    write("s.yaml", replace_all(read_file("s.yaml", 16), "watch: true", "name: all, watch: {exclude: [hour]}"));
    CHECK(nights(2, lose_the_tax) == "ff");
  }
}

TEST_CASE("rules are one incident only if the same rows break them", "[watch][rules]") {
  const Sandbox sandbox;
  learn_sales();
  const std::size_t first = GENERATE(7, 8);
  Delivery sales = damaged(k_nights, lose_the_tax);
  for (std::size_t row = first; row < sales.rows.size(); row += 50) sales.rows[row][sku] = "AB-1";
  CHECK(verify_night(k_nights, sales).json["incidents"].list().size() == (first == 7 ? 1 : 2));
}

TEST_CASE("the last rows of the night before are seen to come again", "[watch][rules]") {
  const Sandbox sandbox;
  learn_sales("watch: {exclude: [id]}");
  Delivery sales = sales_of(k_nights);
  const Delivery before = sales_of(k_nights - 1);
  sales.rows.insert(sales.rows.begin(), before.rows.end() - 12, before.rows.end());
  CHECK(is_one_of("returned_rows", metrics_with(verify_night(k_nights, sales), "fail")));
}

TEST_CASE("each explained rule is a metric that the last night keeps", "[watch][rules]") {
  const Sandbox sandbox;
  learn_sales();
  const Node::List rules = must({"explain", "--suite", "s.yaml"}).item("watches")["rules"].list();
  CHECK(rules.size() > 30);
  deliver(k_nights, sales_of(k_nights));
  Names words{"analyze", "feed/" + date(k_nights) + ".csv"};
  for (const Node& rule : rules) words.insert(words.end(), {"--metric", rule["metric"].text()});
  const Ran ran = must(words);
  REQUIRE(ran.json["metrics"].list().size() == rules.size());
  for (const Node& measured : ran.json["metrics"].list()) {
    CAPTURE(measured);
    CHECK(measured["value"] == 1);
  }
}

TEST_CASE("columns that have nothing to do with each other get no rule between them", "[watch][rules][slow]") {
  const Sandbox sandbox;
  const auto noise = [](int night) {
    std::mt19937 random{static_cast<unsigned>(night)};
    Delivery delivery;
    for (int column = 0; column < 20; ++column) delivery.header.push_back(fmt::format("c{}", column));
    delivery.rows.resize(8);
    for (Names& row : delivery.rows) {
      while (row.size() < delivery.header.size()) row.push_back(std::to_string(random() % (3 + row.size())));
    }
    return delivery;
  };
  learn_feed("checks: [{watch: true}]", noise, 30);
  const Ran explained = must({"explain", "--suite", "s.yaml"});
  for (const Node& rule : explained.item("watches")["rules"].list()) {
    CAPTURE(rule);
    CHECK(rule["columns"].list().size() == 1);
  }
}

TEST_CASE("without examples, no rule stores a cell", "[watch][rules][privacy]") {
  const Sandbox sandbox;
  for (int night = 0; night < k_nights; ++night) deliver(night, sales_of(night));
  write("s.yaml", "source: feed/{date}.csv\nrepository: h.json\nevery: 1d\nexamples: false\nchecks: [{watch: true}]");
  must({"backfill", "s.yaml"});
  CHECK(is_one_of("known_values(coupon)",
                  metrics_with(verify_night(k_nights, damaged(k_nights, breaches()[3].edit)), "fail")));
  CHECK_FALSE(contains(read_file("h.json", 16), "city1"));
}

}  // namespace
}  // namespace tidemark
