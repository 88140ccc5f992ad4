#include "config/dqdl/spark_sql.hpp"
#include "data/engine/engine.hpp"
#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

Ran verify_rules(const std::string& rules, Names more = {}) {
  write("r.dqdl", "Rules = [ " + rules + " ]");
  more.insert(more.begin(), {"verify", "r.dqdl", "--source", "d.csv"});
  return cli(more);
}

TEST_CASE("each rule gives Deequ's outcome and metrics", "[dqdl]") {
  const Sandbox sandbox;
  const std::string folder = project_file("tests/recorded/dqdl/");
  for (const Node& one : recorded_cases("dqdl/rules.jsonl")) {
    CAPTURE(one["rule"].text());
    write("r.dqdl", "Rules = [ " + one["rule"].text() + " ]");
    Names words{"verify", "r.dqdl", "--source", folder + one["data"].text(), "--repo", "memory:", "--no-examples"};
    for (const auto& [name, file] : one["references"].map())
      words.insert(words.end(), {"--reference", join({name, folder + file.text()}, "=")});
    const Ran ran = cli(words);
    CHECK((ran.code == 0) == (one["outcome"] == "Passed"));
    for (const auto& [name, value] : one["metrics"].map()) {
      CAPTURE(name);
      const Node& own = ran.item("checks")["metrics"][name];
      CHECK((value.is_number() ? near(own.number(), value.number(), 1e-9) : own.is_null()));
    }
  }
}

TEST_CASE("what Deequ gets wrong is right", "[dqdl]") {
  const Sandbox sandbox;
  write("d.csv", "n,word\n0,l'été\n5,paid\n6,shipped\n7,gift wrap\n");
  const auto [rule, code] = GENERATE(table<std::string, int>({
      {R"(ColumnValues "n" > 0 with threshold >= 0.75)", 0},
      {R"(ColumnValues "word" in ["l'été"] where "n = 0")", 0},
      {R"x(ColumnValues "word" matches "pai|ped" where "n in (5, 6)")x", 1},
      {R"(ColumnValues "word" not matches "gift")", 0},
      {R"(ColumnLength "word" != 7)", 1},
      {R"(RowCount = 1 where "word = \"paid\"")", 0},
      {R"(IsComplete n and IsUnique word,)", 0},
      {R"((IsComplete "gone") or (RowCount > 0))", 0},
      {R"((IsComplete "gone") and (RowCount > 0))", 3},
      {R"x(CustomSql "select sum(n) from primary where n > 9" = 0)x", 1},
  }));
  CAPTURE(rule);
  CHECK(verify_rules(rule).code == code);
}

TEST_CASE("Spark's SQL keeps its meaning", "[dqdl]") {
  const std::string sql =
      GENERATE(R"(`a b` = \"x\" and 'it\'s' = \"it's\")", "nothing <=> null and !(n == 3)",
               R"(`a b` rlike '^\\w$' and `a b` not rlike 'y')", "cast(7.9 as int) = 7 and cast('x' as double) is null",
               "concat('a', nothing) is null", "abs(log(exp(1)) - 1) < 1e-9",
               "datediff('2026-03-09', '2026-03-01') = 8 and date_sub('2026-03-09', 8) = to_date('2026-03-01')",
               "dayofweek(date '2026-03-08') = 1", "regexp_replace('aba', '(a)', '$1$1') = 'aabaa'",
               "split('a,b', ',')[0] = 'a'", "7 div 2 = 3L and 6 ^ 3 = 5 and pmod(-1, 3) = 2",
               R"('a_b' like 'a\_b' and 'axb' not like 'a\_b')",
               "n / 0 is null and 1.5e1 / -2.5 = -6 and 8 / n / 2 = 2 and 1 / .5 = 2 and 1 / 1e-1 = 10",
               "(select 6 / sum(2) over ()) = 3", "substr('abc', 0, 2) = 'ab' and array(1, 2)[0] = 1",
               "extract(dow from date '2026-03-08') = 1 and add_months('2026-01-31', 1) = date '2026-02-28'",
               "isnull(nothing) and nvl(nothing, 1) in (1, 2)",
               "cast(timestamp '1970-01-01 01:00:00' as long) - cast(timestamp '1970-01-01 00:00:00' as long) = 3600",
               "cast('2025-03' as date) = date '2025-03-01' and cast(2.5 as decimal) = 3",
               "(select v from (values (1), (null)) t(v) order by v limit 1) is null",
               "abs((select kurtosis(v) from (values (1), (2), (3), (4)) t(v)) + 1.36) < 1e-9",
               "date_part('dow', date '2026-03-08') = 1", "ltrim('x', 'xxa') = 'a' and left('abc', -1) = ''");
  CAPTURE(sql, dqdl::from_spark_sql(sql));
  CHECK(Engine{}.query("SELECT count(*) FROM (SELECT 'x' AS \"a b\", 2 AS n, NULL AS nothing) WHERE " +
                       dqdl::from_spark_sql(sql))[0][0] == 1);
}

TEST_CASE("the analyzer ColumnValues gives a text's lengths, and needs its column", "[dqdl]") {
  const Sandbox sandbox;
  write("d.csv", "word\nab\ncdefg\n");
  write("r.dqdl", R"(Analyzers = [ ColumnValues "word" ])");
  const Ran ran = must({"verify", "r.dqdl", "--source", "d.csv"});
  CHECK(ran.item("checks")["metrics"]["Column.word.MaximumLength"] == 5);
  write("d.csv", "other\nab\n");
  CHECK(cli({"verify", "r.dqdl", "--source", "d.csv"}).code == 3);
}

TEST_CASE("whole numbers and dates turn into text as in Spark", "[dqdl]") {
  const Sandbox sandbox;
  std::string rows = "zip,day,late\n1234,2026-03-01,1\n";
  for (int row = 0; row < 21'000; ++row) rows += "12345,2026-03-02,1\n";
  write("d.csv", rows + "12345,2026-03-02,2.5\n");
  const std::string rule = R"(RowCount = 1 where "concat(zip, ' ', day) = '1234 2026-03-01'")";
  CHECK(verify_rules(rule + R"(, Sum "late" = 21003.5)").each("checks", "status") == "pass pass");
  write("s.yaml", "source: d.csv\nchecks:\n- watch: true\n- dqdl: >-\n    " + rule + "\n");
  CHECK(cli({"verify", "s.yaml"}).each("checks", "status") == "learning pass");
  CHECK_SAYS(verify_rules(R"(ColumnLength "zip" = 5)").said, "--text");
}

TEST_CASE("a dynamic bound reads earlier nights, and not its own", "[dqdl]") {
  const Sandbox sandbox;
  const auto night = [](int number, int value) {
    write("d.csv", "v\n" + std::to_string(value) + "\n");
    return verify_rules(
               R"(Sum "v" between median(last(3)) - std(last(2)) and max(last(3)) * 2, Sum "v" != index(last(3), 2),
                           ColumnValues "v" >= min(last(2)))",
               {"--at", date(number)})
        .each("checks", "status");
  };
  CHECK(night(0, 10) == "learning learning learning");
  CHECK(night(1, 14) == "pass learning pass");
  CHECK(night(2, 10) == "fail learning pass");  // 12 - 2, which is left out.
  CHECK(night(2, 11) == "pass learning pass");
  CHECK(night(3, 10) == "pass fail fail");
  CHECK(must({"backtest", "r.dqdl"}).each("checks", "fired") == "0 1 1");
}

TEST_CASE("the clock of a rule is the run's", "[dqdl]") {
  const Sandbox sandbox;
  write("d.csv", "t\n2026-03-09 06:00\n");
  const std::string rules =
      R"x(DataFreshness "t" <= 90 minutes, ColumnValues "t" > (now() - 1 days), RowCount = 1 where "to_date(t) = current_date")x";
  CHECK(verify_rules(rules, {"--at", "2026-03-09 07:30", "--timezone", "Asia/Tokyo"}).each("checks", "status") ==
        "pass pass pass");
  CHECK(verify_rules(rules, {"--at", "2026-03-10 07:31"}).each("checks", "status") == "fail fail fail");
}

TEST_CASE("a ruleset has constants, labels and analyzers, as Windows saves them", "[dqdl]") {
  const Sandbox sandbox;
  write("d.csv", "place,n\nnorth,1\n");
  write("r.dqdl",
        "\xEF\xBB\xBFMetadata = {\"Version\": \"1.0\"}\r\nDataSources = {\"Primary\": \"sales\"}\r\nplaces = "
        "[\"north\", \"south\"]\r\n"
        "DefaultLabels = [\"team\"=\"ops\", \"tier\"=\"1\"]\r\n"
        "Rules = [ ColumnValues \"place\" in $places labels=[\"team\"=\"geo\"], Mean \"n\" > 5 where \"n > 1\" ]\r\n"
        "Analyzers = [ AllStatistics \"place\" ] # no line end");
  const Ran ran = must({"verify", "r.dqdl", "--source", "d.csv"});
  CHECK(ran.item("checks")["labels"] == Node{Node::Map{{"team", "geo"}, {"tier", "1"}}});
  CHECK(ran.item("checks")["tags"]["dataset"] == "sales");
  CHECK_SAYS(ran.item("checks", 1)["message"].text(), "passes only because there are no values");
  CHECK(ran.item("checks", 2)["metrics"]["Column.place.MaximumLength"] == 5);
  CHECK(cli({"verify", "r.dqdl"}).code == 2);
}

TEST_CASE("each mistake in a ruleset has its line and column", "[dqdl]") {
  const Sandbox sandbox;
  write("r.dqdl",
        "Rules = [\n IsComplet \"é\",\n  Mean \"é\" > last(3),\n FileSize > 1 KB,\nRowCount > 1 where \"a = \",\n"
        " Sum \"a\" in [1, 2] Sum \"b\" > 1,\n ColumnValues \"a\" in $none ]");
  const Ran ran = cli({"lint", "r.dqdl"});
  CHECK(ran.each("errors", "line") == "2 3 4 5 6 7");
  for (const char* part : {"'IsComplet' (column 2)", "one number is needed (column 14)", "FileSize judges files",
                           "not valid SQL", "found 'Sum' (column 20)", "no constant 'none' (column 22)"})
    CHECK_SAYS(ran.said, part);
}

TEST_CASE("rules and references work on a database's table", "[dqdl]") {
  const Sandbox sandbox;
  const std::string url = fresh_database(GENERATE(from_range(at_hand({"w.db", "postgres", "mysql", "trino"}))));
  run_sql(url, "CREATE TABLE orders AS SELECT 1 AS id, 7 AS customer, 'x' AS code UNION ALL SELECT 2, 8, '5'");
  write("crm.csv", "id,credit\n7,5\n9,10\n");
  write("s.yaml", "source: {url: '" + url + R"x(', table: orders}
references: {crm: crm.csv}
checks:
  - {dqdl: 'ColumnDataType "code" = "Integer" with threshold = 0.5 where "`id` > 0"'}
  - {metric: "foreign_key(customer, references=crm, key=id)", expect: 0.5}
  - {metric: "row_count_match(references=crm)", expect: 1}
  - {metric: "aggregate_match(customer, references=crm, other=credit)", expect: 1}
  - {metric: "custom_sql(SELECT sum(credit) FROM data JOIN crm ON crm.id = customer)", expect: 5}
  - {metric: "dataset_match(customer, references=crm, key=id, compare=[id], other=[credit])", expect: 0}
)x");
  CHECK(cli({"verify", "s.yaml", "--passing-rows", "good.csv"}).each("checks", "status") ==
        "pass pass pass pass pass pass");
  CHECK(cli({"verify", "s.yaml", "--report", "json=crm.csv"}).code == 2);
  write("export.csv", "ID;code;customer\n2;5;8.0\n1;y;7\n");
  const Ran compared = cli({"compare", "export.csv", url, "--table", "orders", "--key", "id"});
  CHECK(compared.json["columns"] == Node{Node::Map{{"code", 1}, {"customer", 0}}});
}

}  // namespace
}  // namespace tidemark
