#include "support/fixtures.hpp"

namespace tidemark {
namespace {

TEST_CASE("a bound is not passed by a number that only rounds to it", "[dataset]") {
  const Sandbox sandbox;
  write("d.csv", "id\n18014398509481985\n");
  write("s.yaml", "source: d.csv\nchecks: [{metric: maximum(id), expect: '<= 18014398509481984'}]");
  CHECK(cli({"verify", "s.yaml"}).code != 0);
}

TEST_CASE("a total is found above the lines that end an export", "[dataset]") {
  const Sandbox sandbox;
  write("d.csv", "shop,sold\na,1\nb,2\nTotal,3\nAll figures are net,\n");
  CHECK_SAYS(cli({"analyze", "d.csv", "--metric", "sum(sold)"}).said, "--totals");
}

TEST_CASE("a word among numbers is out of range", "[dataset]") {
  const Sandbox sandbox;
  write("d.csv", "n\n1\n2\n3\nfour\n");
  CHECK(must({"analyze", "d.csv", "--metric", "in_range(n, min=0)"}).item("metrics")["value"] == 0.75);
}

TEST_CASE("a profile does not guess the order of dates", "[dataset]") {
  const Sandbox sandbox;
  write("d.csv", "id,seen\n1,2/6/2022 4:02\n2,02/06/22 04:02\n");
  const Ran ran = must({"profile", "d.csv"});
  CHECK(ran.item("columns", 1)["quantiles"]["0.5"].is_null());
  CHECK_SAYS(ran.said, "--date-format");
}

}  // namespace
}  // namespace tidemark
