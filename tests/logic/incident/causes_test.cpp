#include <algorithm>
#include <functional>
#include <set>

#include "base/setting.hpp"
#include "front/cli/run.hpp"
#include "support/deliveries.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

constexpr int k_bad_night = 28;
constexpr const char* k_watch_and_rules = R"(checks:
  - watch: true
  - {metric: size, anomaly: auto}
  - {metric: sum(amount), anomaly: auto}
  - {metric: primary_key(id)}
  - {metric: completeness(mail), expect: '> 0.8'}
  - {metric: 'allowed_values(country, values=[DE, FR, GB, US, ES, IT, NL, PL])', level: warning}
  - schema: true
)";

void drop_rows_of(Delivery& delivery, std::size_t column, const std::string& value) {
  std::erase_if(delivery.rows, [&](const Names& row) { return row[column] == value; });
}

TEST_CASE("one cause is one incident, which names its columns", "[incident][watch]") {
  struct Case {
    std::string why;
    std::function<void(Delivery&)> damage;
    std::string columns;
  };
  const std::vector<Case> cases{
      {"a short file", [](Delivery& d) { d.rows.resize(40); }, "[]"},
      {"an empty one", [](Delivery& d) { d.rows.clear(); }, "[]"},
      {"a doubled one", [](Delivery& d) { std::ranges::copy(Delivery{d}.rows, std::back_inserter(d.rows)); }, "[]"},
      {"another unit", [](Delivery& d) { d.change("amount", [](const std::string& cell) { return cell + "e2"; }); },
       R"(["amount"])"},
      {"lost cells", [](Delivery& d) { d.fill("mail", "", 2); }, R"(["mail"])"},
      {"a stuck key", [](Delivery& d) { d.fill("id", "7"); }, R"(["id"])"},
      {"a lost segment", [](Delivery& d) { drop_rows_of(d, 2, "DE"); }, R"(["country"])"},
      {"a renamed column", [](Delivery& d) { d.header[4] = "sum"; }, R"(["sum","amount"])"},
      {"two that traded places", [](Delivery& d) { std::swap(d.header[2], d.header[3]); }, R"(["country","status"])"},
      {"two faults",
       [](Delivery& d) {
         d.fill("mail", "", 2);
         d.fill("status", "lost");
       },
       R"(["mail"] ["status"])"},
      {"a fault that a short file cannot explain",
       [](Delivery& d) {
         d.rows.resize(40);
         d.fill("status", "");
       },
       R"([] ["status"])"},
  };
  const Sandbox sandbox;
  learn_feed(k_watch_and_rules, orders_of, k_bad_night);
  for (const Case& row : cases) {
    CAPTURE(row.why);
    Delivery delivery = orders_of(k_bad_night);
    row.damage(delivery);
    const Ran ran = verify_night(k_bad_night, delivery);
    std::multiset<std::set<std::string>> found;
    std::multiset<std::set<std::string>> wanted;
    for (const Node& incident : ran.json["incidents"].list()) {
      const Names columns = Setting{incident["columns"], "", ""}.texts();
      found.emplace(columns.begin(), columns.end());
    }
    for (const std::string& list : split(row.columns, ' ')) {
      const Names columns = Setting{parse_json(list), "", ""}.texts();
      wanted.emplace(columns.begin(), columns.end());
    }
    CHECK(found == wanted);
    const std::string text = run({"verify", "s.yaml", "--at", date(k_bad_night)}).out;
    CAPTURE(text);
    if (wanted.size() == 1) CHECK(std::ranges::count(text, '\n') <= 20);
  }
}

TEST_CASE("a few segments have an incident each, and many share one", "[incident]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.csv\nevery: 1d\nchecks: [{metric: sum(v), by: shop, expect: '< 10'}]");
  write("d.csv", "shop,v\na,20\nb,20\nc,1\nd,1\n");
  CHECK(cli({"verify", "s.yaml"}).each("incidents", "segment") == R"({"shop":"a"} {"shop":"b"})");
  write("d.csv", "shop,v\na,20\nb,20\nc,20\nd,20\n");
  CHECK(cli({"verify", "s.yaml"}).each("incidents", "segment") == "{}");
}

TEST_CASE("a watch's lasting fault stays acknowledged, and hides no other", "[incident][watch]") {
  const Sandbox sandbox;
  learn_feed("checks: [watch: true]", orders_of, k_bad_night);
  const auto in_cents = [](int night) {
    Delivery delivery = orders_of(night);
    delivery.change("amount", [](const std::string& cell) { return cell + "e2"; });
    return delivery;
  };
  must({"ack", verify_night(k_bad_night, in_cents(k_bad_night)).item("incidents")["id"].text()});
  for (int night = k_bad_night + 1; night < k_bad_night + 9; ++night) {
    const Ran ran = verify_night(night, in_cents(night));
    CAPTURE(night, ran.said);
    CHECK(ran.code == 0);
  }
  Delivery worse = in_cents(k_bad_night + 9);
  worse.fill(GENERATE("mail", "amount"), "", 2);
  CHECK(verify_night(k_bad_night + 9, worse).code == 1);
}

}  // namespace
}  // namespace tidemark
