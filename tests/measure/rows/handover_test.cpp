#include "data/engine/engine.hpp"
#include "measure/rows/spellings.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

/// Each failing row's id with its checks.
std::string failures_in(const std::string& path) {
  Names rows;
  for (const std::string& line : split(trim(read_file(path, 1)), '\n')) {
    const Node row = parse_json(line);
    std::string text = stored_json(row["id"]);
    for (const Node& name : row["tidemark_failed"].list()) text += " " + name.text();
    rows.push_back(text);
  }
  std::ranges::sort(rows);
  return join(rows, ", ");
}

TEST_CASE("each row goes where its metric counted it", "[rows]") {
  const Sandbox sandbox;
  write("d.csv",
        "id,day,shop,code,v\n1,2026-03-09,a,x,5\n2,2026-03-09,a,x,\n3,2026-03-09,b,x,-1\n4,2026-03-09,b,,7\n5,2026-03-"
        "08,b,x,-1\n6,2026-03-09,b,y,1\n");
  write("s.yaml", R"x(source: d.csv
time_column: day
checks:
  - {name: positive, metric: "compliance(v > 0)", expect: ">= 0.5"}
  - {name: filtered, metric: 'completeness(code, where="v < 7")', expect: 1}
  - {name: once, metric: uniqueness(code), by: [shop], expect: 1}
  - {name: small, metric: maximum(v), expect: "< 7"}
  - {name: either, dqdl: '(IsComplete "v") or (ColumnValues "shop" = "b")'}
  - {name: rare, metric: "compliance(v = 7)", expect: "< 0.5"}
  - {name: recorded, metric: completeness(v)}
)x");
  const Ran ran =
      cli({"verify", "s.yaml", "--at", "2026-03-09", "--failing-rows", "bad.jsonl", "--passing-rows", "good.csv"});
  CHECK(failures_in("bad.jsonl") == "1 once, 2 positive once either, 3 positive, 4 small");
  CHECK(read_file("good.csv", 1) == "id,day,shop,code,v\n6,2026-03-09,b,y,1\n");
  CHECK(ran.json["rows"] == Node{Node::Map{{"failing", 4}, {"passing", 1}}});
}

TEST_CASE("a table that several threads read is handed over in its order", "[rows][slow]") {
  const Sandbox sandbox;
  const std::string source = GENERATE("d.csv", "d.jsonl");
  const std::string ending = GENERATE(".csv", ".jsonl", ".parquet");
  // DuckDB makes a join of a long list.
  const std::string rule = GENERATE("v < 7", "v IN (0, 1, 2, 3, 4, 5, 6, 10, 11, 12)");
  CAPTURE(source, ending, rule);
  Engine engine;
  engine.run("COPY (SELECT n AS id, n % 10 AS v, repeat('x', 40) AS note FROM range(300000) AS t(n)) TO '" + source +
             "'");
  write("s.yaml", "source: " + source + "\nchecks: [{metric: 'compliance(" + rule + ")', expect: '> 0.5'}]");
  const Ran ran = must({"verify", "s.yaml", "--failing-rows", "bad" + ending, "--passing-rows", "good" + ending});
  CHECK(ran.json["rows"] == Node{Node::Map{{"failing", 90'000}, {"passing", 210'000}}});
  for (const auto& [name, wanted] : {std::pair{"bad", "n % 10 >= 7"}, {"good", "n % 10 < 7"}}) {
    const auto ids = [&](const std::string& rows) { return engine.columns("SELECT id FROM " + rows).integers(0); };
    const bool is_in_order = ids("'" + (name + ending) + "'") ==
                             ids(std::string{"(SELECT n AS id FROM range(300000) AS t(n) WHERE "} + wanted + ")");
    CHECK(is_in_order);
  }
}

TEST_CASE("a rule that is not the same in both scans loses no row", "[rows]") {
  const Sandbox sandbox;
  Engine{}.run("COPY (FROM range(20000) AS t(id)) TO 'd.parquet'");
  // By the clock, one row in two passes, or none does.
  write("s.yaml", "source: d.parquet\nchecks: [{metric: 'compliance(id % 2 < epoch_us(now()) % 2)', expect: '>= 0'}]");
  for (int run = 0; run < 8; ++run) {
    const Node rows =
        must({"verify", "s.yaml", "--failing-rows", "bad.csv", "--passing-rows", "good.parquet"}).json["rows"];
    CHECK(Engine{}.query("SELECT count(*) FROM 'good.parquet'")[0][0] == rows["passing"]);
  }
}

TEST_CASE("a DuckDB file's view hands over its own rows, each cell as it is", "[rows]") {
  const Sandbox sandbox;
  {
    Engine engine;
    engine.run("ATTACH 'd.duckdb'");
    engine.run("USE d");
    engine.run("CREATE TABLE t AS SELECT id, INTERVAL 1000001 MICROSECOND AS took FROM range(30000) AS t(id)");
    engine.run("CREATE VIEW even AS FROM t WHERE id % 2 = 0");
  }
  write("s.yaml", "source: {url: d.duckdb, table: even}\nchecks: [{metric: 'compliance(id >= 10)', expect: '> 0.5'}]");
  const Ran ran = must({"verify", "s.yaml", "--failing-rows", "bad.parquet", "--passing-rows", "good.parquet"});
  CHECK(ran.json["rows"] == Node{Node::Map{{"failing", 5}, {"passing", 14'995}}});
  CHECK(Engine{}.query("SELECT DISTINCT CAST(took AS VARCHAR) FROM read_parquet('*.parquet', union_by_name = true)") ==
        Table{{"00:00:01.000001"}});
}

TEST_CASE("a column gets a type only if that holds each of its cells", "[rows]") {
  const auto [cells, type] = GENERATE(table<std::string, std::string>({
      {"0 -12 123456789012345678", "BIGINT"},
      {"1234567890123456789", "DECIMAL(19, 0)"},
      {"12.50 -3.25", "DECIMAL(4, 2)"},
      {"1.5 100", "DECIMAL(4, 1)"},
      {"1.10 1.9", ""},
      {"1e-05 1.5E7", "DOUBLE"},
      {"12E3", ""},
      {"007", ""},
      {"+1", ""},
      {"1.", ""},
      {".5", ""},
  }));
  CAPTURE(cells);
  Spellings all;
  for (const std::string& cell : split(cells, ' ')) {
    Spellings batch;
    batch.add(cell);
    all.add(batch);
  }
  CHECK(all.number_type().value_or("") == type);
}

TEST_CASE("keys that are equal as numbers are twins", "[rows]") {
  const Sandbox sandbox;
  write("d.csv", "id,v\n1,0.0\n2,-0.0\n3,1.5\n4,1.50\n5,2\n");
  write("s.yaml", "source: d.csv\nchecks: [{name: key, metric: primary_key(v)}]\n");
  CHECK(cli({"verify", "s.yaml", "--failing-rows", "bad.jsonl"}).code == 1);
  CHECK(failures_in("bad.jsonl") == "1 key, 2 key, 3 key, 4 key");
}

TEST_CASE("cells are kept exactly, and CSV guards formulas", "[rows]") {
  const Sandbox sandbox;
  write("d.csv",
        "id,zip,price,long,=note,at\n1,007,-0.12345678901234567891,123456789012345678901,=1+1,2026-03-09T12:00:00."
        "000001+01:00\n");
  write("s.yaml", "source: d.csv\nchecks: [{metric: primary_key(id)}]\n");
  for (const char* file : {"rows.jsonl", "rows.parquet", "rows.csv"})
    must({"verify", "s.yaml", "--passing-rows", file});
  CHECK(
      read_file("rows.jsonl", 1) ==
      R"({"id":1,"zip":"007","price":-0.12345678901234567891,"long":123456789012345678901,"=note":"=1+1","at":"2026-03-09T12:00:00.000001+01:00"})"
      "\n");
  CHECK(cli({"compare", "d.csv", "rows.parquet", "--key", "id"}).code == 0);
  CHECK(read_file("rows.csv", 1) ==
        "id,zip,price,long,'=note,at\n1,007,-0.12345678901234567891,123456789012345678901,'=1+1,2026-03-09T12:00:00."
        "000001+01:00\n");
  const std::string record = R"({"id":1,"n":"5","user":{"tags":[1,"a"]},"ok":true,"empty":null})"
                             "\n";
  write("d.jsonl", record);
  must({"verify", "s.yaml", "--source", "d.jsonl", "--passing-rows", "rows.jsonl"});
  CHECK(read_file("rows.jsonl", 1) == record);
}

TEST_CASE("no file of an earlier night passes for that of a night that could not be judged", "[rows]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.csv\nchecks: [{metric: completeness(v), expect: 1}]\n");
  const Names words{"verify", "s.yaml", "--passing-rows", "good.csv"};
  for (const char* broken : {"other\n1\n", "v,w\n1\n"}) {
    write("d.csv", "v\n1\n");
    must(words);
    write("d.csv", broken);
    CHECK(cli(words).code == 3);
    CHECK_FALSE(file_exists("good.csv"));
  }
  CHECK(cli({"verify", "s.yaml", "--passing-rows", "x.csv", "--failing-rows", "./x.csv"}).code == 2);
  CHECK(cli({"verify", "s.yaml", "--passing-rows", "x.txt"}).code == 2);
}

}  // namespace
}  // namespace tidemark
