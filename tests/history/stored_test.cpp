#include <filesystem>

#include "support/fixtures.hpp"
#include "support/http_server.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

Names stored_versions() {
  Names folders;
  for (const auto& entry : std::filesystem::directory_iterator{project_file("tests/stored")}) {
    if (entry.is_directory()) folders.push_back(entry.path().filename());
  }
  return folders;
}

/// Whether all that was expected is there. Later versions may add keys.
bool covers(const Node& got, const Node& expected) {
  if (expected.is_list()) return std::ranges::equal(got.list(), expected.list(), covers);
  if (!expected.is_map()) return got == expected;
  return std::ranges::all_of(expected.map(), [&](const auto& entry) { return covers(got[entry.first], entry.second); });
}

TEST_CASE("what each format version stored opens whole, and the nights go on", "[repository]") {
  const Sandbox sandbox;
  const std::string version = GENERATE(from_range(stored_versions()));
  const std::string kind = GENERATE(from_range(at_hand({"sqlite.db", "deequ.json", "postgres"})));
  CAPTURE(version, kind);
  const std::string folder = project_file("tests/stored/" + version);
  const std::string location = restore_stored(version, kind);
  const Node expected = parse_json(read_file(folder + "/expected.json", 1));
  must({"repo", "copy", location, "copy.db"});
  for (const std::string& repository : {location, std::string{"copy.db"}}) {
    CHECK(covers(must({"repo", "check", repository}).json, expected["counts"]));
    CHECK(covers(must({"history", "--repo", repository}).json, expected["history"]));
    CHECK(covers(must({"history", "--events", "--repo", repository}).json, expected["events"]));
  }

  HttpServer hook;
  write("suite.yaml", replace_all(read_file(folder + "/suite.yaml", 1), "${HOOK}", hook.url()));
  write("part-1.csv", "city,amount\nKöln,1\n,1\n");
  const Ran ran = must({"verify", "suite.yaml", "--repo", location, "--at", "2026-03-03"});
  CHECK(ran.each("checks", "status").starts_with("pass pass pass pass"));
  // From format 2 on there is a watch, which misses the keys that it has stored.
  CHECK(contains(ran.each("checks", "metric"), "key_rows") == (version != "1"));
  CHECK_SAYS(hook.requests().at(0).body, "2026-03-02");  // What the outbox still held.
}

TEST_CASE("a rollup goes on from what each format version stored", "[repository]") {
  const Sandbox sandbox;
  const std::string folder = project_file("tests/stored/" + GENERATE(from_range(stored_versions())));
  restore_dump(folder + "/rollup.sql", "stats.db");
  const Ran ran = must({"rollup", project_file("sample-data/rollup/hosts.xml"), "--source",
                        project_file("sample-data/rollup/samples.csv"), "--dest", "stats.db", "--every", "1h", "--to",
                        "2026-03-09 08:00"});
  CHECK(ran.each("datasets", "periods") == "2 2");
  CHECK(run_sql("stats.db", "SELECT count(*) FROM host_load") == "6");
}

}  // namespace
}  // namespace tidemark
