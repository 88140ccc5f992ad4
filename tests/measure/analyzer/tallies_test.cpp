#include "measure/analyzer/tallies.hpp"

#include <random>
#include <set>

#include "data/engine/engine.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

TEST_CASE("a key is proved just where no value repeats", "[analyzer]") {
  std::mt19937_64 draw{GENERATE(range(0U, 24U))};
  const unsigned shift = std::array{0U, 30U, 36U, 48U}.at(draw() % 4);
  std::set<std::int64_t> distinct{0, INT64_MIN, INT64_MAX};
  while (distinct.size() < 3000) distinct.insert(static_cast<std::int64_t>(draw()) >> shift);
  std::vector<std::int64_t> values{distinct.begin(), distinct.end()};
  const bool repeats = draw() % 2 == 0;
  if (repeats) values.push_back(values[draw() % values.size()]);
  std::ranges::shuffle(values, draw);
  ValueBudget budget = 10'000;
  KeyProof proof{budget};
  proof.add(std::span{values}.first(1000));
  proof.add(std::span{values}.subspan(1000));
  CHECK(proof.frequencies(3000).has_value() == !repeats);
  CHECK(budget == 10'000);
}

TEST_CASE("a proof that outgrows its memory gives up", "[analyzer]") {
  ValueBudget budget = 1;
  KeyProof proof{budget};
  proof.add(std::array<std::int64_t, 3>{0, 1LL << 40, 1LL << 41});
  CHECK_FALSE(proof.frequencies(3));
}

TEST_CASE("tallies give what counting gives, also where a late row undoes them", "[analyzer]") {
  const Sandbox sandbox;
  const std::string late = GENERATE("", "7", "late values");
  Engine engine;
  engine.run(
      "CREATE TABLE t AS SELECT n AS id, 'k' || n AS code, n // 3 AS part, n % 3 AS shop, repeat('x', 40) AS padding, "
      "CASE WHEN n > 140000 AND " +
      std::string{late.size() > 1 ? "true" : "false"} +
      " THEN 'v' || n WHEN n % 7 > 0 THEN 'c' || n % 40 END AS kind FROM range(150000) AS rows(n)");
  if (late == "7") engine.run("INSERT INTO t FROM t WHERE id = 7");
  engine.run("COPY t TO 'd.csv'");
  const auto measured = [](const std::string& metric, const Names& more = {}) {
    Names words{"analyze", "d.csv", "--metric", metric};
    words.insert(words.end(), more.begin(), more.end());
    double total = 0;
    const Ran ran = must(words);
    for (const Node& one : ran.json["metrics"].list()) total += one["value"].number();
    return total;
  };
  const double twins = late == "7" ? 2 : 0;
  for (const char* key : {"id", "code", "part, shop"})
    CHECK(measured("duplicate_row_count(" + std::string{key} + ")") == twins);
  CHECK(measured("duplicate_row_count(part)", {"--by", "shop"}) == twins);
  CHECK(measured("duplicate_row_count(code, where=\"id > 7\")") == 0);
  const Row counted = engine.query("SELECT count(DISTINCT kind), entropy(kind) * ln(2) FROM t")[0];
  CHECK(measured("count_distinct(kind)") == counted[0].number());
  CHECK(near(measured("entropy(kind)"), counted[1].number(), 1e-9));
}

}  // namespace
}  // namespace tidemark
