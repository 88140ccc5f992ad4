// Tables that grow, stand still, rest or peak, and first nights that were not sound.
#include <fmt/format.h>

#include "support/deliveries.hpp"

namespace tidemark {
namespace {

constexpr const char* k_only_a_watch = "checks: [{watch: true}]";

Delivery accounts(int count) {
  Delivery table{{"id", "plan", "fee"}};
  for (int i = 1; i <= count; ++i)
    table.rows.push_back(
        {std::to_string(i), std::string(1, static_cast<char>('a' + i % 3)), std::to_string(10 + i * 37 % 41)});
  return table;
}

int accounts_on(int night) { return 5000 + 100 * night + night * 7 % 13; }
Delivery growing_accounts(int night) { return accounts(accounts_on(night)); }

Node explained() { return must({"explain", "--suite", "s.yaml"}).item("watches"); }

TEST_CASE("a table that is only added to is judged by what was added, and by its old rows", "[watch]") {
  const Sandbox sandbox;
  learn_feed(k_only_a_watch, growing_accounts, 21);
  CHECK(explained()["kind"] == "growing");
  const auto failed_with = [](const std::function<void(Names & row, bool is_new)>& edit) {
    Delivery table = growing_accounts(21);
    for (std::size_t i = 0; i < table.rows.size(); ++i) edit(table.rows[i], static_cast<int>(i) >= accounts_on(20));
    return join(metrics_with(verify_night(21, table), "fail"), " ");
  };
  CHECK(failed_with([](Names& /*row*/, bool /*is_new*/) {}).empty());
  CHECK(failed_with([](Names& row, bool is_new) { row[1] = is_new ? "" : row[1]; }) == "completeness(plan)");
  CHECK_SAYS(failed_with([](Names& row, bool is_new) { row[2] += is_new ? "00" : ""; }), "magnitude(fee)");
  CHECK(failed_with([](Names& row, bool /*is_new*/) {
          row[2] = row[2] == "50" ? "10" : std::to_string(std::stoi(row[2]) + 1);
        }) == "changed_rows");
  CHECK_SAYS(verify_night(21, accounts(accounts_on(20) + 4)).said, "4 rows came since " + date(20));
}

TEST_CASE("a table that grows stays red while its new rows are stuck, or its old ones lost", "[watch][slow]") {
  const Sandbox sandbox;
  learn_feed(k_only_a_watch, growing_accounts, 21);
  const bool is_cut = GENERATE(false, true);
  for (int night = 21; night < 28; ++night) {
    Delivery table = growing_accounts(night);
    for (auto row = table.rows.begin() + accounts_on(20); row != table.rows.end(); ++row) (*row)[2] = "0";
    CHECK(verify_night(night, is_cut ? accounts(accounts_on(night) - 4000) : table).code == 1);
  }
}

TEST_CASE("an emptied column is not repaired by a night of one row", "[watch]") {
  const Sandbox sandbox;
  const auto few = [](int night) {
    Delivery orders = orders_of(night);
    orders.rows.resize(night == 31 ? 1 : 3 + static_cast<std::size_t>(night) * 5 % 7);
    return orders;
  };
  learn_feed(k_only_a_watch, few, 28);
  for (int night = 28; night < 34; ++night) {
    Delivery orders = few(night);
    orders.fill("amount", "");
    CHECK(verify_night(night, orders).code == 1);
  }
}

TEST_CASE("a frozen column stays red while keys come and go", "[watch]") {
  const Sandbox sandbox;
  const auto stock = [](int night, int counted_on) {
    Delivery table{{"sku", "stock"}};
    for (int sku = night; sku < night + 300; ++sku)
      table.rows.push_back({fmt::format("p{}", sku), std::to_string(100 + (sku + 7) * (counted_on + 3) * 31 % 41)});
    return table;
  };
  learn_feed(
      "checks: [{watch: {key: [sku]}}]", [&](int night) { return stock(night, night); }, 21);
  for (int night = 21; night < 26; ++night)
    CHECK(metrics_with(verify_night(night, stock(night, 20)), "fail") == Names{"unchanged(stock)"});
  CHECK(verify_night(26, stock(26, 26)).code == 0);
}

TEST_CASE("a single step in a total fails once, and a lasting stall until it ends", "[watch][slow]") {
  const Sandbox sandbox;
  learn_feed(k_only_a_watch, growing_accounts, 21);
  SECTION("a step in the rows") {
    CHECK(verify_night(21, accounts(accounts_on(21) + 900)).code == 1);
    CHECK(verify_night(22, accounts(accounts_on(22) + 900)).each("resolved", "state") == "settled");
    CHECK(verify_night(23, accounts(accounts_on(23) + 900)).code == 0);
  }
  SECTION("a stall") {
    for (int night = 21; night < 27; ++night)
      CHECK(verify_night(night, accounts(accounts_on(20) + 5 * (night - 20))).code == 1);
    CHECK(verify_night(27, accounts(accounts_on(20) + 135)).code == 0);
  }
}

TEST_CASE("a key's total that is restated fails once, whether or not it stays so", "[watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: {key: [shop]}}]", shops_of, 21);
  const int last_restated = GENERATE(21, 30);
  for (int night = 21; night < 25; ++night) {
    Delivery shops = shops_of(night);
    if (night <= last_restated) shops.rows[4][3] = std::to_string(std::stoi(shops.rows[4][3]) - 9000);
    const Ran ran = verify_night(night, shops);
    CHECK(ran.code == (night == 21 ? 1 : 0));
    if (night == 22) CHECK(ran.each("resolved", "state") == (last_restated == 21 ? "resolved" : "settled"));
  }
}

TEST_CASE("a few keys of thousands are news, and many are a shift", "[watch][slow]") {
  const Sandbox sandbox;
  learn_feed(
      "checks: [{watch: {key: [id]}}]", [](int /*night*/) { return accounts(3000); }, 14);
  CHECK(explained()["kind"] == "still");
  CHECK(verify_night(14, accounts(2998)).each("checks", "nature") == "news");
  CHECK(verify_night(15, accounts(2998)).json["status"] == "pass");
  for (int night = 16; night < 21; ++night) CHECK(verify_night(night, accounts(2700)).code == (night < 19 ? 1 : 0));
}

TEST_CASE("weekdays without a file or rows pass, and end no incident", "[watch]") {
  const Sandbox sandbox;
  const bool has_empty_files = GENERATE(false, true);
  const auto deliver_day = [&](int night) {
    if (night % 7 < 5 || has_empty_files)
      deliver(night, night % 7 < 5 ? orders_of(night) : Delivery{orders_of(night).header});
  };
  for (int night = 0; night < 25; ++night) deliver_day(night);
  CHECK(must({"init", "feed", "-o", "s.yaml"}).json["red_nights"] == (has_empty_files ? 2 : 0));
  must({"backfill", "s.yaml"});
  CHECK(explained()["schedule"][has_empty_files ? "no_rows" : "no_file"] == Node{Node::List{"Saturday", "Sunday"}});
  Delivery friday = orders_of(25);
  friday.fill("mail", "");
  const std::string id = verify_night(25, friday).each("incidents", "id");
  for (const int night : {26, 27}) {
    deliver_day(night);
    CHECK(cli({"verify", "s.yaml", "--at", date(night)}).each("checks", "status") == "pass pass");
    CHECK(must({"incidents", "--suite", "s.yaml"}).each("incidents", "id") == id);
  }
  CHECK(cli({"verify", "s.yaml", "--at", date(28)}).code == 3);
  CHECK(verify_night(28, {friday.header}).code == 1);
}

TEST_CASE("a table that grows on working days may not stand still on one", "[watch]") {
  const Sandbox sandbox;
  const auto by_then = [](int night) {
    const int days = night / 7 * 5 + std::min(night % 7, 4);
    return accounts(600 + 15 * days + days % 3);
  };
  learn_feed(k_only_a_watch, by_then, 21);
  CHECK(metrics_with(verify_night(21, by_then(20)), "fail") == Names{"repeated_data"});
  CHECK(verify_night(21, by_then(21)).code == 0);
}

TEST_CASE("a summary of a few rows each night may not be empty", "[watch]") {
  const Sandbox sandbox;
  const auto summary = [](int night) {
    Delivery table{{"day", "hub"}};
    for (int hub = 0; hub < (night < 3 ? 5 : 6); ++hub) table.rows.push_back({date(night), "h" + std::to_string(hub)});
    return table;
  };
  learn_feed(k_only_a_watch, summary, 21);
  CHECK_SAYS(verify_night(21, {summary(21).header}).said, "there are no rows");
}

TEST_CASE("a table that begins to rest on a weekday  fails on three of them", "[watch][slow]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: {columns: [amount]}}]", orders_of, 14);
  std::string sundays;
  for (int night = 14; night < 49; ++night) {
    const Ran ran = verify_night(night, orders_of(night % 7 == 6 ? night - 1 : night));
    if (night % 7 == 6) sundays += ran.json["status"].text().at(0);
  }
  CHECK(sundays == "fffwp");
}

TEST_CASE("on a holiday little or nothing may come, but no broken cells", "[watch]") {
  const Sandbox sandbox;
  learn_feed("holidays: [" + date(21) + "]\n" + k_only_a_watch, orders_of, 21);
  CHECK_SAYS(must({"verify", "s.yaml", "--at", date(21)}).said, "no file has come, on a holiday");
  Delivery few = orders_of(21);
  few.rows.resize(20);
  CHECK(verify_night(21, few).code == 0);
  CHECK(verify_night(22, few).code == 1);
  few.fill("mail", "");
  CHECK(verify_night(21, few).code == 1);
}

TEST_CASE("a peak at the end of each month passes from the second, and only there", "[watch][slow]") {
  const Sandbox sandbox;
  // Night 28 is the 31st of March, and night 58 the 30th of April.
  const auto with_peak = [](int night, bool has_peak) {
    Delivery orders = orders_of(night);
    for (int copy = 1; has_peak && copy < 4; ++copy) {
      for (Names row : orders_of(night).rows)
        orders.rows.emplace_back(std::move(row))[0] =
            std::to_string(night * 1000 + static_cast<int>(orders.rows.size()));
    }
    return orders;
  };
  learn_feed(
      k_only_a_watch, [&](int night) { return with_peak(night, night == 28); }, 57);
  CHECK(verify_night(57, with_peak(57, true), {"--dry-run"}).code == 1);
  verify_night(57, orders_of(57));
  CHECK(verify_night(58, with_peak(58, true)).code == 0);
  CHECK(explained()["schedule"]["monthly_peak"] == true);
}

TEST_CASE("one bad night among the first is not the norm", "[watch][slow]") {
  const std::vector<std::function<void(Delivery&)>> damages{
      [](Delivery& d) { d.rows.resize(15); },
      [](Delivery& d) { d.fill("mail", "", 2); },
      [](Delivery& d) { d.change("amount", [](const std::string& cell) { return cell + "e2"; }); },
      [](Delivery& d) { d.rows.clear(); },
      [](Delivery& d) { d.header[4] = "total"; },
  };
  const std::size_t kind = GENERATE_COPY(range(std::size_t{0}, damages.size()));
  const int bad_night = GENERATE(0, 3);
  CAPTURE(kind, bad_night);
  const Sandbox sandbox;
  const auto damaged_on = [&](int night, int bad) {
    Delivery orders = orders_of(night);
    if (night == bad) damages[kind](orders);
    return orders;
  };
  learn_feed(
      k_only_a_watch, [&](int night) { return damaged_on(night, bad_night); }, 21 + bad_night);
  const int tonight = 21 + bad_night;
  CHECK(verify_night(tonight, orders_of(tonight)).json["status"] == "pass");
  CHECK(verify_night(tonight, damaged_on(tonight, tonight)).code == 1);
}

TEST_CASE("a counter of days is no day of the month, and a list of products may stay the same", "[watch]") {
  const Sandbox sandbox;
  // It agrees with the date all through March.
  const auto with_counter = [](int night) {
    Delivery rows{{"day", "product", "sold"}};
    for (int i = 0; i < 300 + std::min(night, 27); ++i)
      rows.rows.push_back(
          {std::to_string(night + 3), fmt::format("p{}", i), std::to_string(1 + (i * 7 + night * night * i) % 50)});
    return rows;
  };
  learn_feed(
      "checks: [{watch: {columns: [day, product]}}]", [&](int night) { return with_counter(night); }, 28);
  for (int night = 28; night < 33; ++night) {
    const Names failed = metrics_with(verify_night(night, with_counter(night)), "fail");
    CHECK_FALSE(is_one_of("date_part_share(day)", failed));
    CHECK_FALSE(is_one_of("unchanged(product)", failed));
  }
}

TEST_CASE("init drafts for the table as it is now", "[watch]") {
  const Sandbox sandbox;
  const auto without_mails = [](int night) {
    Delivery orders = orders_of(night);
    if (night >= 12) orders.fill("mail", "");
    return orders;
  };
  for (int night = 0; night < 24; ++night) deliver(night, without_mails(night));
  const Ran drafted = must({"init", "feed", "-o", "s.yaml"});
  CHECK(drafted.json["red_nights"] == 0);
  CHECK_SAYS(drafted.json["suite"].text(), date(12) + ": mail is filled in 0% of the rows");
  must({"backfill", "s.yaml"});
  CHECK(verify_night(24, without_mails(24)).code == 0);
}

}  // namespace
}  // namespace tidemark
