// What becomes of a change that lasts, with and without someone's word on it.
#include <fmt/format.h>

#include "support/deliveries.hpp"
#include "support/http_server.hpp"

namespace tidemark {
namespace {

using Edit = std::function<void(Delivery&)>;

void as_it_is(Delivery& /*orders*/) {}
void austria_comes(Delivery& orders) { orders.fill("country", "AT", 3); }
void in_cents(Delivery& orders) {
  orders.change("amount", [](const std::string& cell) { return replace_all(cell, ".", ""); });
}

Edit with_rows(double factor) {
  return [factor](Delivery& orders) {
    const std::size_t count = orders.rows.size();
    const int first_id = std::stoi(orders.rows[0][0]);
    std::vector<Delivery> others;
    while (others.size() < 7) others.push_back(orders_of(7 * (first_id / 100 + static_cast<int>(others.size()))));
    orders.rows.resize(static_cast<std::size_t>(factor * static_cast<double>(count)));
    for (std::size_t i = count; i < orders.rows.size(); ++i) {
      // Another working day's, dated tonight.
      orders.rows[i] = others[i / 150 % others.size()].rows[i % 150];
      orders.rows[i][0] = std::to_string(static_cast<std::size_t>(first_id) + i);
      orders.rows[i][1].replace(0, 10, orders.rows[0][1], 0, 10);
    }
  };
}

/// A watch that has learnt four weeks of orders. Its next night is a Monday.
class WatchedOrders {
 public:
  explicit WatchedOrders(const std::string& lines = "checks: [{watch: true}]") { learn_feed(lines, orders_of, next_); }

  Ran night(const Edit& edit, const Names& more = {}) {
    Delivery orders = orders_of(next_);
    edit(orders);
    return verify_night(next_++, orders, more);
  }

  /// The first letter of each night's status.
  std::string nights(int count, const Edit& edit) {
    std::string initials;
    while (count-- > 0) initials += night(edit).json["status"].text().at(0);
    return initials;
  }

  static Ran accept(const Names& more = {}) {
    Names words{"accept", "--all", "--suite", "s.yaml"};
    words.insert(words.end(), more.begin(), more.end());
    return must(words);
  }

 private:
  Sandbox sandbox_;
  int next_ = 28;
};

TEST_CASE("news warns once, a shift fails three nights, and a defect stays", "[watch][slow]") {
  struct Case {
    std::string why;
    Edit edit;
    std::string nature;
    std::string nights;
  };
  const auto row = GENERATE(values<Case>({
      {"a column is added",
       [](Delivery& d) {
         d.header.emplace_back("vip");
         for (Names& one : d.rows) one.emplace_back("no");
       },
       "news", "pppppppp"},
      {"twice the rows", with_rows(2), "shift", "ffpppppp"},
      {"two thirds of the rows", with_rows(0.67), "shift", "ffpppppp"},
      {"a new value", austria_comes, "shift", "ffpppppp"},
      {"a renamed value",
       [](Delivery& d) { d.change("country", [](const std::string& c) { return c == "DE" ? "GE" : c; }); }, "shift",
       "ffpppppp"},
      {"less than half of the rows", with_rows(0.4), "defect", "ffffffff"},
      {"another unit", in_cents, "defect", "ffffffff"},
      {"an emptied column", [](Delivery& d) { d.fill("mail", ""); }, "defect", "ffffffff"},
      {"a sentinel", [](Delivery& d) { d.fill("amount", "-999", 3); }, "defect", "ffffffff"},
      {"a stuck column", [](Delivery& d) { d.fill("status", "paid"); }, "defect", "ffffffff"},
      {"a renamed column", [](Delivery& d) { d.header[4] = "sum"; }, "defect", "ffffffff"},
      {"a lost column",
       [](Delivery& d) {
         d.header.pop_back();
         for (Names& one : d.rows) one.pop_back();
       },
       "defect", "ffffffff"},
  }));
  CAPTURE(row.why);
  WatchedOrders feed;
  CHECK(feed.night(row.edit).item("incidents")["nature"] == row.nature);
  CHECK(feed.nights(8, row.edit) == row.nights);
  // Within two weeks the old level passes too. But a column that has come must stay.
  CHECK(feed.nights(2, as_it_is) == (row.nature == "news" ? "ff" : "pp"));
}

TEST_CASE("a settling is announced once, and the new level is guarded at once", "[watch][notify]") {
  HttpServer hook;
  WatchedOrders feed{"notify: {url: '" + hook.url() + "'}\nchecks: [{watch: {columns: [status]}}]"};
  CHECK(feed.nights(3, with_rows(3)) == "fff");
  const std::size_t sent = hook.requests().size();
  const Ran settled = feed.night(with_rows(3));
  CHECK(settled.each("resolved", "state") == "settled");
  CHECK_SAYS(settled.item("checks")["message"].text(), "the new normal since " + date(28));
  CHECK(feed.nights(4, with_rows(3)) == "pppp");
  REQUIRE(hook.requests().size() == sent + 1);
  CHECK_SAYS(hook.requests().back().body, "is the new normal");
  CHECK(feed.nights(1, with_rows(1.8)) == "f");
  CHECK(must({"explain", "--suite", "s.yaml"}).item("watches")["changes"].list().at(0)["state"] == "settled");
}

TEST_CASE("a second shift just after a settling has its own three nights, and a halving stays", "[watch][slow]") {
  WatchedOrders orders;
  CHECK(orders.nights(4, with_rows(1.5)) == "fffp");
  SECTION("a second shift") { CHECK(orders.nights(4, with_rows(2.4)) == "fffp"); }
  SECTION("a halving") { CHECK(orders.nights(6, with_rows(0.65)) == "ffffff"); }
}

TEST_CASE("a modest shift that may not settle does not fade", "[watch][slow]") {
  WatchedOrders orders{"checks: [{watch: {settle: false}}]"};
  CHECK(orders.nights(12, with_rows(0.7)) == "ffffffffffff");
  CHECK(orders.nights(1, as_it_is) == "p");
}

TEST_CASE("the old level passes for two weeks only", "[watch][slow]") {
  WatchedOrders feed;
  CHECK(feed.nights(21, with_rows(1.6)) == "fff" + std::string(18, 'p'));
  CHECK(feed.nights(5, as_it_is) == "fffpp");
}

TEST_CASE("a shift does not settle while its nights disagree, it is acknowledged, or settling is off",
          "[watch][slow]") {
  SECTION("they disagree") {
    WatchedOrders feed;
    for (const double factor : {2.0, 5.0, 3.0, 3.1}) CHECK(feed.nights(1, with_rows(factor)) == "f");
  }
  SECTION("acknowledged") {
    WatchedOrders feed;
    must({"ack", feed.night(austria_comes).each("incidents", "id"), "--suite", "s.yaml"});
    CHECK(feed.nights(6, austria_comes) == "ffffff");
    CHECK(feed.night([](Delivery& d) { d.fill("country", "XX", 3); }).code == 1);
  }
  SECTION("off") {
    WatchedOrders feed{"checks: [{watch: {settle: false}}]"};
    CHECK(feed.nights(6, austria_comes) == "ffffff");
  }
}

TEST_CASE("accept keeps the rhythm and the noise, and learns no later fault", "[watch]") {
  WatchedOrders feed;
  const auto changed = [](double factor) {
    return [factor](Delivery& d) {
      with_rows(factor)(d);
      in_cents(d);
    };
  };
  CHECK(feed.nights(2, changed(3)) == "ff");
  CHECK(WatchedOrders::accept({"--note", "a new shop"}).each("incidents", "state") == "accepted accepted");
  CHECK(must({"incidents", "--suite", "s.yaml"}).json["incidents"].list().empty());
  const Ran short_night = feed.night(changed(1));
  CHECK(short_night.each("incidents", "state") == "new");
  CHECK(short_night.each("resolved", "note") == "a new shop a new shop");
  CHECK(feed.nights(1, changed(1)) == "f");
  CHECK(feed.nights(4, changed(3)) == "pppp");  // With a weekend.
  CHECK(feed.nights(1, with_rows(3)) == "f");
}

TEST_CASE("accept --once teaches nothing, and --undo takes an acceptance back", "[watch][slow]") {
  WatchedOrders feed;
  const std::string id = feed.night(in_cents).each("incidents", "id");
  SECTION("once") {
    WatchedOrders::accept({"--once"});
    CHECK(cli({"verify", "s.yaml", "--at", date(28)}).code == 0);
  }
  SECTION("undone") {
    WatchedOrders::accept();
    CHECK(must({"accept", id, "--undo", "--suite", "s.yaml"}).each("incidents", "state") == "new");
  }
  CHECK(feed.night(in_cents).code == 1);
  CHECK(feed.nights(1, as_it_is) == "p");
}

TEST_CASE("any defect of the rows can be accepted", "[watch][slow]") {
  const Edit edit = GENERATE(values<Edit>({
      [](Delivery& d) { d.rows.clear(); },
      [](Delivery& d) { d = orders_of(27); },
      [](Delivery& d) { std::ranges::copy(Delivery{d}.rows, std::back_inserter(d.rows)); },
      [](Delivery& d) { d.header[4] = "sum"; },
      [](Delivery& d) { d.fill("amount", "free"); },
  }));
  WatchedOrders feed;
  CHECK(feed.nights(2, edit) == "ff");
  WatchedOrders::accept();
  CHECK(feed.nights(8, edit) == "pppppppp");
}

TEST_CASE("a quiet window shows its failures, and stops, sends and teaches nothing", "[watch][notify]") {
  HttpServer hook;
  WatchedOrders feed{
      fmt::format("notify: {{url: '{}'}}\nquiet: [{{from: {}, to: {}, note: the move}}]\nchecks: [{{watch: true}}]",
                  hook.url(), date(28), date(33))};
  CHECK(cli({"verify", "s.yaml", "--at", date(28)}).code == 0);  // Without a file.
  for (int night = 28; night <= 33; ++night) {
    const Ran ran = feed.night(austria_comes, {"--fail-on", "new"});
    CHECK(ran.code == 0);
    CHECK_SAYS(ran.item("checks")["message"].text(), "in a quiet window: the move");
  }
  CHECK(hook.requests().empty());
  CHECK(feed.night(austria_comes, {"--fail-on", "new"}).code == 1);
  CHECK(hook.requests().size() == 1);
}

TEST_CASE("a shift that has come and gone twice only warns from then on", "[watch][slow]") {
  WatchedOrders feed;
  std::string spells;
  for (int spell = 0; spell < 3; ++spell) {
    spells += feed.nights(1, austria_comes);
    CHECK(feed.nights(4, as_it_is) == "pppp");
  }
  CHECK(spells == "ffw");
}

TEST_CASE("a backtest says of each night what its run said", "[watch][slow]") {
  WatchedOrders feed;
  std::string said = feed.nights(5, austria_comes);
  said += feed.nights(2, in_cents);
  said += feed.nights(2, as_it_is);
  CHECK(said == "fffppffpp");
  CHECK(cli({"backtest", "s.yaml", "--from", date(28)}).item("checks")["fired"] == 5);
}

}  // namespace
}  // namespace tidemark
