#include "data/engine/engine.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

std::string passing_rows(const std::string& source, const std::string& file) {
  write("s.yaml", "source: " + source + "\nchecks: [{metric: primary_key(id)}]\n");
  must({"verify", "s.yaml", "--passing-rows", file});
  return read_file(file, 1);
}

TEST_CASE("a CSV file's rows come out as they went in", "[rows]") {
  const Sandbox sandbox;
  const std::string rows =
      "id,version,code,phone,amount,long,seen\n"
      "1,2.10,7E2,+33 1 23,-1.50,9007199254740993,09.03.2026\n"
      "2,2.1,8E1,+33 4 56,NA,0.12345678901234567891,10.03.2026\n";
  write("d.csv", rows);
  CHECK(passing_rows("d.csv", "good.csv") == rows);
  const std::string lines = passing_rows("d.csv", "good.jsonl");
  for (const char* cell : {"2.10", "7E2", "-1.50", "9007199254740993", "0.12345678901234567891"})
    CHECK_SAYS(lines, cell);
  passing_rows("d.csv", "good.parquet");
  CHECK(Engine{}.query("SELECT count(DISTINCT version), count(DISTINCT long) FROM 'good.parquet'")[0] == Row{2, 2});
}

TEST_CASE("only text that a spreadsheet would run is guarded", "[rows]") {
  const Sandbox sandbox;
  write("d.csv", "id,note\n1,=1+1\n2,-A1\n3,-\n4,+1 (555) 01\n5,@cell\n");
  CHECK(passing_rows("d.csv", "good.csv") == "id,note\n1,'=1+1\n2,'-A1\n3,-\n4,+1 (555) 01\n5,'@cell\n");
}

TEST_CASE("JSON records come out as they went in", "[rows]") {
  const Sandbox sandbox;
  const std::string records = R"({"id":1,"v":1.10,"u":{"b":1,"a":[null]}})"
                              "\n"
                              R"({"id":2,"v":"1.10"})"
                              "\n"
                              R"({"id":3,"v":false,"u":null})"
                              "\n";
  write("d.jsonl", records);
  CHECK(passing_rows("d.jsonl", "good.jsonl") == records);
}

TEST_CASE("a JSON number keeps the digits that no double holds", "[rows]") {
  const Sandbox sandbox;
  write("a.jsonl", "{\"id\":1,\"note\":\"a \\\" 0.12345678901234567891\",\"v\":12345678901234567.891}\n");
  write("b.jsonl", "{\"id\":1,\"note\":\"a \\\" 0.12345678901234567891\",\"v\":12345678901234567.892}\n");
  write("a.csv", "id,note,v\n1,\"a \"\" 0.12345678901234567891\",12345678901234567.891\n");
  CHECK(cli({"compare", "a.jsonl", "b.jsonl", "--key", "id"}).code == 1);
  CHECK(cli({"compare", "a.jsonl", "a.csv", "--key", "id"}).code == 0);
  write("s.yaml", "source: a.jsonl\nchecks: [{metric: completeness(v), expect: 1}]\n");
  for (const char* file : {"out.csv", "out.jsonl"}) {
    must({"verify", "s.yaml", "--passing-rows", file});
    CHECK_SAYS(read_file(file, 1), "12345678901234567.891");
    CHECK_FALSE(contains(read_file(file, 1), "\"12345678901234567.891"));
  }
}

}  // namespace
}  // namespace tidemark
