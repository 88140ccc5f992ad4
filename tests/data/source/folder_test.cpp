#include "support/fixtures.hpp"

namespace tidemark {
namespace {

TEST_CASE("a folder is its files, if they have one ending", "[source]") {
  const Sandbox sandbox;
  write("feed [1]/a/1.csv", "n\n1\n");
  write("feed [1]/2.csv", "n\n2\n");
  write("feed [1]/_SUCCESS", "");
  CHECK(must({"analyze", "feed [1]", "--metric", "sum(n)"}).item("metrics")["value"] == 3);
  CHECK_SAYS(cli({"analyze", "feed [1]", "--metric", "size", "--snapshot", "1"}).said, "has no snapshots");
  write("feed [1]/notes.md", "n\n4\n");
  const Ran mixed = cli({"analyze", "feed [1]", "--metric", "size"});
  CHECK(mixed.code == 3);
  CHECK_SAYS(mixed.said, "several endings: .csv, .md");
}

TEST_CASE("no report is written into a folder that is read", "[source]") {
  const Sandbox sandbox;
  write("feed/1.csv", "n\n1\n");
  CHECK(cli({"analyze", "feed/", "--metric", "size", "--report", "csv=feed/1.csv"}).code == 2);
  CHECK(cli({"analyze", "feed/", "--metric", "size", "--decimal", ".", "--report", "csv=sizes.csv"}).code == 0);
}

}  // namespace
}  // namespace tidemark
