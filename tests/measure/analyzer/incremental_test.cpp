#include <filesystem>

#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

void write_suite(const std::string& checks, const std::string& more = "") {
  write("full.yaml", "source: part-*.csv\nrepository: 'memory:'\n" + more + "checks:\n" + checks);
  write("s.yaml", "source: part-*.csv\nincremental: true\n" + more + "checks:\n" + checks);
}

/// What the incremental run said, if it gave the values of a full one.
std::string run_both(const std::string& time = date(1)) {
  const Ran full = cli({"verify", "full.yaml", "--at", time});
  const Ran ran = cli({"verify", "s.yaml", "--at", time});
  const bool same =
      std::ranges::equal(ran.json["checks"].list(), full.json["checks"].list(), [](const Node& a, const Node& b) {
        return a["tags"] == b["tags"] && a["status"] == b["status"] &&
               (a["value"] == b["value"] || (a["value"].is_number() && b["value"].is_number() &&
                                             near(a["value"].number(), b["value"].number(), 1e-9)));
      });
  if (!same || ran.code != full.code || ran.json["checks"].list().empty()) FAIL(ran.said << full.said);
  return ran.said;
}

TEST_CASE("files merge to what one scan of them gives", "[analyzer]") {
  const Sandbox sandbox;
  std::string checks;
  for (const std::string metric : {"size", "mean(x)", "variance(x)", "range(x)", "kurtosis(x)", "skewness(y)",
                                   "correlation(x, y)", "completeness(y)", "zeros_count(y)", "ratio_of_sums(x, y)",
                                   "in_range(y, min=1)", "max_length(k)", "freshness(t)", "sum(y, where=x > 1)"})
    checks += replace_all("  - {metric: 'M'}\n  - {metric: 'M', by: k}\n", "M", metric);
  write_suite(checks + "  - schema: true\n", GENERATE("", "time_column: t\n"));
  check_property(
      [] {
        std::string rows = "t,k,x,y\n";
        for (std::size_t i = any::size(0, 5); i > 0; --i)
          rows += join({date(static_cast<int>(any::integer(0, 1))), any::one_of({"a", "bb", ""}),
                        any::one_of({"0.1", "0.1", "-3", "1000.5", ""}), any::one_of({"0", "7", "2", ""})},
                       ",") +
                  "\n";
        write("part-" + any::one_of({"1", "2", "3"}) + ".csv", rows);
        return !contains(run_both(), "scanned everything");
      },
      12);
}

TEST_CASE("only what is new or changed is read", "[analyzer]") {
  const Sandbox sandbox;
  write("part-1.csv", "x,t\n1,2025-03-01\n");
  write("part-2.csv", "x,t\n2,2025-03-02\n");
  write_suite("  - metric: sum(x)\n  - metric: freshness(t)\n");
  CHECK_SAYS(run_both(), "read 2 of 2 files");

  SECTION("a kept file is not opened") {
    const auto modified = std::filesystem::last_write_time("part-1.csv");
    write("part-1.csv", "x,t\n5,2025-03-01\n");
    std::filesystem::last_write_time("part-1.csv", modified);
    CHECK(must({"verify", "s.yaml"}).item("checks")["value"] == 3);
  }
  SECTION("a file that changes or goes") {
    write("part-2.csv", "x,t\n20,2025-03-02\n");
    CHECK_SAYS(run_both(), "read 1 of 2 files");
    std::filesystem::remove("part-1.csv");
    CHECK_SAYS(run_both(), "read 0 of 1 file");
  }
  SECTION("other reading options") { CHECK(must({"verify", "s.yaml", "--null", "2"}).item("checks")["value"] == 1); }
  SECTION("files that mean something else together than alone") {
    const auto [rows, reason] =
        GENERATE(table<std::string, std::string>({{"x,t\n1,2099-01-01\n", "freshness(t) scanned everything"},
                                                  {"t,other\n2025-03-01,1\n", "cannot be measured alone"},
                                                  {"x;t\n1,5;2025-03-01\n", "decimal mark"}}));
    write("part-3.csv", "x,t\n1.250,2025-03-01\n0.5,2025-03-01\n");
    write("part-4.csv", rows);
    CHECK_SAYS(run_both(), reason);
  }
  SECTION("files that settle each other's dates, or add columns") {
    std::filesystem::remove("part-1.csv");
    write("part-2.csv", "x,t,a\n1,03/20/2025,1\n");
    write("part-3.csv", "x,t,b\n,03/04/2025,1\n");
    write_suite("  - {metric: size, by: t}\n  - metric: column_count\n", GENERATE("", "time_column: t\n"));
    CHECK_SAYS(run_both(), "column_count scanned everything");
  }
  SECTION("a file of placeholders beside files of numbers") {
    write_suite("  - metric: completeness(x)\n");
    write("part-3.csv", "x,t\nn/a,2025-03-03\n");
    CHECK_SAYS(run_both(), "n/a");
  }
  SECTION("a subquery, however it is written") {
    write_suite("  - metric: compliance(x IN ( /* ids */ FROM 'ids.csv'))\n");
    for (const char* ids : {"x\n1\n2\n", "x\n7\n"}) {
      write("ids.csv", ids);
      run_both();
    }
  }
  SECTION("--explain names what cannot be merged, and saves nothing") {
    write_suite("  - metric: sum(x)\n  - metric: uniqueness(x)\n  - metric: size(where=t < now())\n");
    write("part-3.csv", "x,t\n2,2025-03-03\n");
    const Ran ran = must({"verify", "s.yaml", "--explain"});
    CHECK_SAYS(ran.said, "would read 1 of 3 files");
    CHECK_SAYS(ran.said, "scan everything: uniqueness(x), size(where");
    CHECK_SAYS(run_both(), "read 1 of 3 files");
  }
}

}  // namespace
}  // namespace tidemark
