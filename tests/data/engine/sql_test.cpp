// The user's own SQL.

#include "data/engine/engine.hpp"
#include "data/engine/sql_tokens.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

TEST_CASE("no comment or text hides a name", "[engine]") {
  const std::string noise =
      GENERATE("-- aren't\n", "/* it's /* \" */ x */", "$$it's$$", "$a$ $$' $a$", R"(E'\'')", "'it''s -- '");
  CAPTURE(noise);
  CHECK(sql_identifiers("a " + noise + R"( "b ""c")") == Names{"a", "b \"c"});
}

TEST_CASE("tokens add up to their SQL", "[engine]") {
  check_property([] {
    std::string sql;
    for (std::size_t i = any::size(0, 12); i > 0; --i)
      sql += any::one_of({"'", "\"", "$", "-", "/*", "*/", "\\", "\n", "e", " "});
    return join(sql_tokens(sql), "") == sql;
  });
}

TEST_CASE("a column that SQL reads is audited to its last row", "[engine]") {
  const Sandbox sandbox;
  std::string rows = "id,amount\n";
  for (int i = 0; i < 200'000; ++i) rows += "1,5\n";
  write("d.csv", rows + "1,-7x\n");
  const std::string predicate =
      GENERATE("-- refunds aren't allowed\ncoalesce(amount, 0) >= 0", "coalesce(COLUMNS('am.*'), 0) >= 0");
  const Ran ran =
      cli({"analyze", "d.csv", "--metric", strict_json(Node::Map{{"type", "compliance"}, {"predicate", predicate}})});
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, "-7x");
}

TEST_CASE("a time with an offset is the same instant in every zone", "[engine]") {
  const Sandbox sandbox;
  write("d.csv", "t,note\n2026-03-08T23:30:00Z,x\n2026-03-09T00:30:00Z,2026-03-09T00:00:00Z\n");
  const std::string zone = GENERATE("UTC", "Europe/Berlin", "America/St_Johns");
  const std::string where =
      GENERATE("t >= '2026-03-09T00:00:00Z'", "'2026-03-09 02:00+02:00' <= t", "t > TIMESTAMP '2026-03-08 19:00:00-05'",
               "t < TIMESTAMPTZ '2026-03-09T00:29:59.999999Z'", "t IS NOT NULL AND note = '2026-03-09T00:00:00Z'");
  CAPTURE(zone, where);
  CHECK(cli({"analyze", "d.csv", "--text", "note", "--timezone", zone, "--metric", "size(where=\"" + where + "\")"})
            .each("metrics", "value") == "1");
}

TEST_CASE("a semicolon is harmless, and a missing file fails only the metric that names it", "[engine]") {
  const Sandbox sandbox;
  write("d.csv", "id\n1\n");
  const Ran ran = cli({"analyze", "d.csv", "--metric", "compliance(id > 0;)", "--metric",
                       "custom_sql(SELECT count(*) FROM read_csv('nope.csv'))"});
  CHECK(ran.each("metrics", "value") == "1 null");
  CHECK_SAYS(ran.said, "nope.csv");
}

TEST_CASE("--timeout also cancels a query that is streamed", "[engine]") {
  Engine engine{{.timeout = Millis{50}}};
  CHECK_THROWS_WITH(engine.stream("SELECT n FROM range(1000000000000) t(n)", [](const RowView&) {}),
                    "the query was cancelled after 50ms");
}

}  // namespace
}  // namespace tidemark
