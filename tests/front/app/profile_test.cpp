#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

TEST_CASE("profile describes each column, wherever the table lies", "[app]") {
  const Sandbox sandbox;
  write("d.csv",
        "n,word,at\n1,<b>,2026-03-01 00:00:00\n1,<b>,2026-03-02 00:00:00\n3,x,2026-03-03 00:00:00\n,x,2026-03-03 "
        "00:00:00\n");
  const std::string kind = GENERATE(from_range(at_hand({"d.csv", "postgres", "trino"})));
  Names words{"profile", fresh_database(kind), "--report", "html=page.html"};
  if (kind != "d.csv") {
    load_table(words[1], "t", {"n double", "word text", "at timestamp"}, "d.csv");
    words.insert(words.end(), {"--table", "t"});
  }
  const Ran ran = must(words);
  CHECK(ran.each("columns", "kind") == "number text time");
  CHECK(ran.each("columns", "distinct") == "2 2 3");
  const Node& numbers = ran.item("columns");
  CHECK(numbers["empty"] == 0.25);
  CHECK(numbers["max"] == 3);
  CHECK(numbers["quantiles"]["0.5"] == 1);
  CHECK(Ran{0, numbers, {}}.each("histogram", "rows") == "2 0 1");
  CHECK(ran.item("columns", 1)["frequent"].list().at(0)["share"] == 0.5);
  CHECK(ran.item("columns", 2)["min"] == "2026-03-01T00:00:00Z");
  CHECK_SAYS(read_file("page.html", 1), "<code>&lt;b&gt;</code>");
}

TEST_CASE("profile counts a number once, however it is spelt", "[app]") {
  const Sandbox sandbox;
  write("d.csv", "long,short,twins\n1234567890123456,2,1.1\n1234567890123456.0,2e0,1.10\n3.5,3.5,1.2\n");
  const Ran ran = must({"profile", "d.csv"});
  CHECK(ran.each("columns", "distinct") == "2 2 2");
  CHECK_SAYS(ran.said, "count as one");
}

TEST_CASE("profile of a table without rows names its columns", "[app]") {
  const Sandbox sandbox;
  write("d.csv", "a,b\n");
  CHECK(must({"profile", "d.csv"}).each("columns", "name") == "a b");
}

}  // namespace
}  // namespace tidemark
