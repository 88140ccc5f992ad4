#include <fmt/core.h>

#include "logic/model/personal.hpp"
#include "support/deliveries.hpp"
#include "support/fixtures.hpp"
#include "support/http_server.hpp"

namespace tidemark {
namespace {

/// All that outlives the run or leaves the machine.
std::string stored_and_sent(HttpServer& hook) {
  std::string text = read_file("history.json", 64);
  for (const HttpServer::Request& request : hook.requests()) text += request.body;
  return text;
}

void write_suite(const HttpServer& hook, const std::string& lines) {
  write("s.yaml", "source: feed/{date}.csv\nrepository: history.json\nevery: 1d\nnotify: {url: '" + hook.url() +
                      "'}\n" + lines + "\n");
}

std::string salary_of(int person) { return std::to_string(48'013 + 1'237 * person); }

Delivery staff_of(int night) {
  Delivery staff{{"email", "team", "salary", "hours"}};
  for (int person = 0; person < 60; ++person) {
    staff.rows.push_back({fmt::format("p{}@staff.example", person), person % 2 == 0 ? "north" : "south",
                          salary_of(person), std::to_string(30 + (person * 7 + night) % 11)});
  }
  return staff;
}

TEST_CASE("a watch on a table of persons stores and sends none of their cells", "[privacy]") {
  const Sandbox sandbox;
  HttpServer hook;
  write_suite(hook, GENERATE("checks: [{watch: true}]", "checks: [{watch: {key: [email]}}]",
                             "checks: [{watch: {by: [email]}}]", "checks: [{drift: email}, {metric: histogram(email)}]",
                             "checks: [{metric: mean(hours), by: [email], expect: '< 35'}]"));
  for (int night = 0; night < 9; ++night) deliver(night, staff_of(night));
  must({"backfill", "s.yaml"});
  Delivery broken = staff_of(9);
  broken.rows.resize(40);
  broken.rows.push_back(broken.rows[0]);
  broken.fill("team", "", 2);
  const Ran ran = verify_night(9, broken);
  CAPTURE(read_file("s.yaml", 1));
  REQUIRE(ran.code < 2);
  const std::string kept = stored_and_sent(hook);
  CHECK_FALSE(contains(kept, "@staff.example"));
  for (const int person : {0, 6, 30, 54, 59}) CHECK_FALSE(contains(kept, ":" + salary_of(person) + ","));
}

TEST_CASE("whoever runs the command is told which cell a private segment stands for", "[privacy]") {
  const Sandbox sandbox;
  HttpServer hook;
  write_suite(hook, "checks: [{metric: sum(v), by: [email], expect: '< 5'}]");
  const Delivery rows{{"email", "v"}, {{"a@staff.example", "1"}, {"b@staff.example", "9"}}};
  const Ran first = verify_night(0, rows);
  CHECK_SAYS(first.said, "b@staff.example");
  CHECK(verify_night(1, rows).item("incidents")["id"] == first.item("incidents")["id"]);
  CHECK_FALSE(hook.requests().empty());
  CHECK_FALSE(contains(stored_and_sent(hook), "@staff.example"));
}

TEST_CASE("an acknowledged incident goes on when its private segment gets its pseudonym", "[privacy]") {
  const Sandbox sandbox;
  write("t.csv", "email,v\nann,-1\n");
  write("s.yaml", "source: t.csv\nrepository: h.json\nchecks: [{metric: sum(v), by: [email], expect: '> 0'}]\n");
  const std::string id = cli({"verify", "s.yaml", "--at", date(0)}).item("incidents")["id"].text();
  must({"ack", id, "--suite", "s.yaml"});
  // As a release stored it that knew no pseudonyms.
  write("h.json", replace_all(read_file("h.json", 64), "ann", "ann@example.com"));
  write("t.csv", "email,v\nann@example.com,-1\n");
  const Ran ran = cli({"verify", "s.yaml", "--at", date(1)});
  CHECK(ran.each("incidents", "id") == id);
  CHECK(ran.each("incidents", "state") == "acknowledged");
}

TEST_CASE("a value is kept as text only if five rows share it", "[privacy]") {
  const Sandbox sandbox;
  HttpServer hook;
  write_suite(hook, GENERATE("checks: [{watch: true}]", "checks: [{metric: histogram(kind)}]"));
  Delivery rows{{"id", "kind"}};
  for (int id = 0; id < 9; ++id) rows.rows.push_back({std::to_string(id), id < 5 ? "common" : "scarce"});
  verify_night(0, rows);
  CHECK(contains(stored_and_sent(hook), "common"));
  CHECK_FALSE(contains(stored_and_sent(hook), "scarce"));
}

TEST_CASE("a cell that an error quotes is shown, and neither stored nor sent", "[privacy]") {
  const Sandbox sandbox;
  HttpServer hook;
  write_suite(hook, "checks: [{metric: sum(v), expect: '> 0'}]");
  const Ran ran = verify_night(0, {{"id", "v"}, {{"1", "4"}, {"2", "IBAN XX00 1234"}}});
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, "IBAN XX00 1234");
  CHECK(contains(stored_and_sent(hook), "not numeric"));
  CHECK_FALSE(contains(stored_and_sent(hook), "XX00"));
}

TEST_CASE("a password in a tag or a label is masked before it is stored", "[privacy]") {
  const Sandbox sandbox;
  HttpServer hook;
  write_suite(hook, "checks: [{metric: size, expect: 0}]");
  verify_night(0, {{"id"}, {{"1"}}}, {GENERATE("--tag", "--label"), "from=mysql://etl:sesame@db.invalid/shop"});
  CHECK(contains(stored_and_sent(hook), "db.invalid"));
  CHECK_FALSE(contains(stored_and_sent(hook), "sesame"));
}

TEST_CASE("cells are private by their column's name or by their form", "[privacy]") {
  const auto [column, cell, expected] = GENERATE(table<std::string, std::string, bool>({
      {"contact", "a@example.com", true},
      {"phone", "+49 30 1234567", true},
      {"last_name", "Example", true},
      {"street_address", "1 Main Street", true},
      {"comment", "Called twice, and will call again on Monday about the order.", true},
      {"api_key", "k-1", true},
      {"date_of_birth", "1980-01-02", true},
      {"product_name", "Blue Mug", false},
      {"country", "DE", false},
      {"status", "refunded", false},
      {"day", "2026-03-09", false},
  }));
  CAPTURE(column, cell);
  CHECK(is_private(column, cell) == expected);
}

}  // namespace
}  // namespace tidemark
