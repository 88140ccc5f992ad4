// One check for many columns, one file for many suites, and one suite for many tables.

#include "support/fixtures.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

Ran night(int number, Names more = {}) {
  more.insert(more.begin(), {"verify", "s.yaml", "--at", date(number)});
  return cli(more);
}

std::string verdicts_by_table(const Ran& ran) {
  Names verdicts;
  for (const Node& check : ran.json["checks"].list())
    verdicts.push_back(check["tags"]["dataset"].text() + ":" + check["status"].text());
  std::ranges::sort(verdicts);
  return join(verdicts, " ");
}

TEST_CASE("a wildcard is a check for each column, with that column's own history", "[suite]") {
  const Sandbox sandbox;
  write("d.csv", "addr_zip,id,ADDR_city,addr_note\n,1,x,\n");
  write("s.yaml", R"x(source: d.csv
every: 1d
checks:
  - {metric: completeness(addr_*), expect: 1}
  - {metric: completeness(addr_note), expect: 0}
  - {name: present, metric: column_exists(*city), expect: 1}
)x");
  const Ran ran = night(0);
  CHECK(ran.each("checks", "metric") ==
        "completeness(addr_zip) completeness(ADDR_city) completeness(addr_note) column_exists(ADDR_city)");
  CHECK(ran.each("checks", "status") == "fail pass pass pass");
  CHECK(night(1, {"--only", "present"}).each("checks", "name") == "present: ADDR_city");
  CHECK_SAYS(cli({"backtest", "s.yaml"}).said, "completeness(addr_zip)");
  write("d.csv", "id,city,addr\n1,x,y\n");
  CHECK(night(2).item("checks")["status"] == "error");
}

TEST_CASE("a column with a star in its name is no wildcard", "[suite]") {
  const Sandbox sandbox;
  write("d.csv", "price*,price_net\n1,2\n");
  write("s.yaml", "source: d.csv\nchecks: [{metric: sum(price*), expect: 1}]\n");
  CHECK(night(0).each("checks", "status") == "pass");
}

TEST_CASE("an included file gives checks and defaults, which the suite may replace", "[suite]") {
  const Sandbox sandbox;
  write("d.csv", "id\n1\n");
  write("common/base.yaml",
        "name: base\nrepository: all.db\nowner: data\ntags: {env: prod, team: a}\n"
        "checks: [{name: rows, metric: size, expect: '> 5'}, {metric: primary_key(id)}]\n");
  write("common/more.yaml", "include: base.yaml\nowner: sales\n");
  write("s.yaml",
        "include: [common/base.yaml, common/more.yaml]\nsource: d.csv\ntags: {team: b}\nchecks: [{name: rows, metric: "
        "size, expect: 1}]\n");
  const Ran ran = night(0);
  CHECK(ran.each("checks", "status") == "pass pass");
  CHECK(ran.item("checks")["suite"] == "s");
  CHECK(ran.item("checks")["owner"] == "sales");
  CHECK(ran.item("checks")["tags"] == Node{Node::Map{{"env", "prod"}, {"team", "b"}}});
  CHECK(file_exists("common/all.db"));
  CHECK(night(0, {"--report", "json=common/more.yaml"}).code == 2);
  write("common/more.yaml", "\nchecks: [{metric: sise}]\n");
  CHECK_SAYS(stored_json(cli({"lint", "s.yaml"}).json), R"("file":"common/more.yaml","line":2)");
}

TEST_CASE("each table of a database is a dataset, and none can vanish unseen", "[suite]") {
  const Sandbox sandbox;
  const std::string kind = GENERATE(from_range(at_hand({"w.db", "postgres", "mysql", "trino"})));
  CAPTURE(kind);
  const std::string url = fresh_database(kind);
  for (const std::string table : {"a", "b", "tmp_c"}) run_sql(url, "CREATE TABLE " + table + " AS SELECT 1 AS v");
  run_sql(url, "CREATE VIEW costly AS SELECT 1 AS v");
  const auto suite = [&](const std::string& excluded) {
    write("s.yaml", "source: {url: '" + url + "', tables: ['*'], exclude: [" + excluded +
                        "]}\nevery: 1d\nchecks: [{metric: sum(v), expect: 1}]\n");
  };
  suite("'tmp_*'");
  CHECK(verdicts_by_table(night(0)) == "a:pass b:pass");
  run_sql(url, "DROP TABLE b");
  run_sql(url, "CREATE TABLE d AS SELECT 1 AS other");
  for (const int number : {1, 2}) CHECK(verdicts_by_table(night(number)) == "a:pass b:error d:error");
  CHECK_SAYS(night(2).said, "'b' is gone");
  CHECK(verdicts_by_table(night(2, {"--table", "a"})) == "a:pass");
  suite("'tmp_*', b, d");
  CHECK(night(3).code == 0);
  CHECK_FALSE(contains(must({"backtest", "s.yaml"}).said, "error"));
  must({"init", url, "-o", "drafted.yaml"});
  CHECK_SAYS(read_file("drafted.yaml", 1), "tmp_c: {}");
}

TEST_CASE("PostgreSQL's tables of any name and schema are found, and partitions are not", "[suite]") {
  const Sandbox sandbox;
  for (const std::string& kind : at_hand({"postgres"})) {
    const std::string url = fresh_database(kind);
    for (const char* sql :
         {"CREATE SCHEMA sales", R"(CREATE TABLE sales."Orders v1.2" (v int))",
          "CREATE TABLE whole (v int) PARTITION BY LIST (v)", "CREATE TABLE part PARTITION OF whole DEFAULT"})
      run_sql(url, sql);
    write("s.yaml",
          replace_all("source: {url: 'URL', tables: ['*']}\nrepository: 'URL'\nchecks: [{metric: size, expect: 0}]\n",
                      "URL", url));
    for (const int number : {0, 1}) CHECK(verdicts_by_table(night(number)) == R"(sales."Orders v1.2":pass whole:pass)");
  }
}

TEST_CASE("init tells a folder of tables from the parts of one", "[suite]") {
  const Sandbox sandbox;
  write("parts/berlin.csv", "id,amount\n1,2\n");
  write("parts/paris.csv", "id,amount\n2,2\n");
  must({"init", "parts", "-o", "one.yaml"});
  CHECK_FALSE(contains(read_file("one.yaml", 1), "tables"));
  write("all/orders/1.csv", "id,day\n1," + date(0) + "\n");
  write("all/shops.jsonl", R"({"city": "Bern"})");
  write("all/torn.csv", "a,b\n1\n");
  write("all/README.md", "Exports.\n");
  CHECK_SAYS(must({"init", "all", "-o", "s.yaml"}).said, "excluded 'torn', which cannot be read");
  CHECK(verdicts_by_table(night(0)) == "orders:learning shops:learning");
  const Ran filled = cli({"backfill", "s.yaml", "--time-column", "day"});
  CHECK(filled.code == 3);
  CHECK(filled.json["periods"] == 1);
  CHECK_SAYS(filled.said, "table 'shops'");
}

TEST_CASE("what is said of one table is about that table alone", "[suite]") {
  const Sandbox sandbox;
  const auto deliver = [](int number, int orders) {
    std::string rows = "id,v\n";
    for (int row = 0; row < orders; ++row) rows += std::to_string(1000 * number + row) + ",1\n";
    write("drop/" + date(number) + "/orders.csv", rows);
    write("drop/" + date(number) + "/shops.csv", "city,opened\nBern,2020-01-01\n");
  };
  for (int number = 0; number < 10; ++number) deliver(number, 200 + number % 3);
  write("drop/" + date(9) + "/once.csv", "x\n1\n");
  must({"init", "drop", "-o", "s.yaml"});
  CHECK_SAYS(read_file("s.yaml", 1), "drop/{date}");
  (void)cli({"backfill", "s.yaml"});
  deliver(10, 20);
  const Ran ran = night(10);
  CHECK(verdicts_by_table(ran) == "once:error orders:fail shops:pass");
  CHECK_SAYS(ran.said, "--tag dataset=orders");
  CHECK(night(10, {"--table", "ordres"}).code == 2);
  write("s.yaml", replace_all(read_file("s.yaml", 1), "exclude: []", "exclude: [once]"));
  CHECK(must({"incidents", "--suite", "s.yaml"}).json["incidents"].list().size() == 1);
}

TEST_CASE("among many tables, one that never changes is quiet from its second night", "[suite]") {
  const Sandbox sandbox;
  write("all/shops.csv", "city,opened\nBern,2020-01-01\n");
  write("s.yaml", "source: {url: all, tables: ['*']}\nevery: 1d\nchecks: [{watch: true}]\n");
  for (int number = 0; number < 4; ++number) CHECK(night(number, {"--fail-on", "warn"}).code == 0);
}

TEST_CASE("a source of tables that has none is an error", "[suite]") {
  const Sandbox sandbox;
  write("all/a.csv", "v\n1\n");
  write("s.yaml", "source: {url: all, tables: ['x*']}\nchecks: [{metric: size}]\n");
  CHECK_SAYS(night(0).said, "no table that matches");
  write("s.yaml", "source: {url: all, tables: [a, misspelt]}\nchecks: [{metric: size, expect: 1}]\n");
  CHECK(verdicts_by_table(night(0)) == "a:pass misspelt:error");
  write("s.yaml", "source: {url: all, tables: [a]}\nchecks: [{metric: size}, {metric: sum(v), tables: [b]}]\n");
  CHECK(night(0).code == 2);
}

}  // namespace
}  // namespace tidemark
