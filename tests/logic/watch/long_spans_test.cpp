#include <fmt/core.h>

#include <algorithm>

#include "support/deliveries.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

Delivery with_half_of_the_mails(int night) {
  Delivery orders = orders_of(night);
  orders.fill("mail", "", 2);
  return orders;
}

Delivery times(int factor, int night) {
  Delivery orders = orders_of(night);
  for (int i = 1; i < factor; ++i) std::ranges::move(orders_of(night).rows, std::back_inserter(orders.rows));
  int id = night * 100'000;
  for (Names& row : orders.rows) row[0] = std::to_string(++id);
  return orders;
}

std::string stored_sizes(int last) {
  return must({"history", "--metric", "size", "--to", date(last)}).each("points", "value");
}

TEST_CASE("a fault is still red when all of the last 91 nights had it, and ends with its repair", "[watch][slow]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: {columns: [mail]}}]", orders_of, 21);
  const Node incident = verify_night(21, with_half_of_the_mails(21)).item("incidents")["id"];
  for (int night = 22; night < 125; ++night) {
    const Ran ran = verify_night(night, with_half_of_the_mails(night));
    CAPTURE(night);
    REQUIRE(ran.code == 1);
    REQUIRE(ran.item("incidents")["id"] == incident);
    if (night % 20 == 0) must({"repo", "prune", "--keep-last", "10"});
  }
  const Ran repaired = verify_night(125, orders_of(125));
  CHECK(repaired.code == 0);
  CHECK(repaired.item("resolved")["id"] == incident);
}

TEST_CASE("where nothing settles, a key stays missing for longer than its history reaches", "[watch][slow]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: {key: [shop], settle: false}}]", shops_of, 21);
  for (int night = 21; night < 60; ++night) {
    Delivery shops = shops_of(night);
    shops.rows.erase(shops.rows.begin() + 4);
    CAPTURE(night);
    REQUIRE(verify_night(night, shops).code == 1);
  }
}

TEST_CASE("a feed that once sent a file twice cannot freeze unseen", "[watch]") {
  const Sandbox sandbox;
  const auto without_times = [](int night) {
    Delivery orders = orders_of(night == 3 ? 2 : night);
    orders.fill("placed", "x");
    return orders;
  };
  learn_feed("checks: [{watch: true}]", without_times, 30);
  for (int night = 30; night < 36; ++night) verify_night(night, without_times(29));
  for (int night = 36; night < 44; ++night)
    CHECK(is_one_of("repeated_data", metrics_with(verify_night(night, without_times(29)), "fail")));
}

TEST_CASE("judging a night changes no other night's points", "[watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: {columns: [amount]}}]", orders_of, 21);
  const std::string measured = stored_sizes(20);
  REQUIRE(verify_night(21, times(6, 21)).code == 1);
  must({"mark", "baseline", "--suite", "s.yaml", "--metric", "size", "--at", date(21)});
  verify_night(22, times(6, 22));
  CHECK(is_one_of("size", metrics_with(verify_night(23, orders_of(23)), "fail")));
  CHECK(stored_sizes(20) == measured);
}

TEST_CASE("a watch keeps its own history wherever it stands in the suite", "[watch]") {
  const Sandbox sandbox;
  const std::string mails = "{name: mails, watch: {columns: [mail]}}";
  const std::string amounts = "{name: amounts, watch: {columns: [amount]}}";
  learn_feed("checks: [" + mails + ", " + amounts + "]", orders_of, 21);
  const std::string edited =
      GENERATE_COPY(as<std::string>{}, amounts, amounts + ", " + mails, "{watch: {columns: [status]}}, " + amounts,
                    mails + ", {name: money, watch: {columns: [amount]}}");
  CAPTURE(edited);
  write("s.yaml", "source: feed/{date}.csv\nrepository: tidemark.db\nevery: 1d\nchecks: [" + edited + "]\n");
  Delivery in_cents = orders_of(21);
  in_cents.change("amount", [](const std::string& cell) { return replace_all(cell, ".", ""); });
  CHECK(is_one_of("magnitude(amount)", metrics_with(verify_night(21, in_cents), "fail")));
}

TEST_CASE("a watch that takes the name of a removed one does not take its history", "[watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [{watch: {columns: [mail]}}, {name: amounts, watch: {columns: [amount]}}]", orders_of, 21);
  write("s.yaml",
        "source: feed/{date}.csv\nrepository: tidemark.db\nevery: 1d\nchecks: [{watch: {columns: [amount]}}]\n");
  Delivery in_cents = orders_of(21);
  in_cents.change("amount", [](const std::string& cell) { return replace_all(cell, ".", ""); });
  CHECK(is_one_of("magnitude(amount)", metrics_with(verify_night(21, in_cents), "fail")));
}

TEST_CASE("a value that has vanished among many is not said to be in some cells", "[watch]") {
  const Sandbox sandbox;
  const auto with_towns = [](int night) {
    Delivery rows{{"id", "town"}};
    for (int i = 0; i < 400; ++i) {
      const bool is_in_capital = i % 2 == 0 && night < 21;
      rows.rows.push_back(
          {std::to_string(night * 1000 + i), is_in_capital ? "capital" : fmt::format("town{}", i % 41)});
    }
    return rows;
  };
  learn_feed("checks: [{watch: {columns: [town]}}]", with_towns, 21);
  CHECK_SAYS(verify_night(21, with_towns(21)).said, "is 'capital' seldom or never: at most");
}

TEST_CASE("a column of dates is read in one order, however its years are written", "[watch]") {
  const Sandbox sandbox;
  // Night 0 is 3/3/2025. On the last, the feed sends the rows of the 4th of March again.
  const auto mixed = [](int night) {
    const int day_of_month = night == 12 ? 4 : night + 3;
    Delivery rows{{"id", "seen"}};
    for (int i = 0; i < 48; ++i) {
      rows.rows.push_back(
          {std::to_string(night * 100 + i), i % 3 == 0 ? fmt::format("03/{:02}/25 {:02}:02", day_of_month, i % 24)
                                                       : fmt::format("3/{}/2025 {}:02", day_of_month, i % 24)});
    }
    return rows;
  };
  learn_feed("checks: [{watch: true}]", mixed, 12);
  CHECK_SAYS(verify_night(12, mixed(12)).said, "its newest time, 2025-03-04 23:02");
}

}  // namespace
}  // namespace tidemark
