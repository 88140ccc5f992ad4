#include "data/engine/engine.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

Node value_of(const std::string& data, const std::string& metric) {
  return must({"analyze", data, "--metric", metric}).item("metrics")["value"];
}

TEST_CASE("a nested field is named as a column is", "[source]") {
  const Sandbox sandbox;
  write("d.jsonl", R"({"id": 1, "user": {"age": 30, "home": {"zip": "01", "a/b~": 2}}}
{"id": 2, "user": {"age": 40, "home": null}}
{"id": 3, "user": {"age": null, "home": {"zip": "02", "a/b~": 3}}}
{"id": 4, "user": null}
)");
  Engine{}.run("COPY (FROM 'd.jsonl') TO 'd.parquet'");
  const std::string data = GENERATE("d.jsonl", "d.parquet");
  CHECK(value_of(data, "sum(user.age)") == 70);
  CHECK(value_of(data, "completeness(USER.home.zip)") == 0.5);
  CHECK(value_of(data, "sum(user.home.a/b~)") == 5);
  CHECK(value_of(data, R"x(sum(id, where="user.home.zip = '02'"))x") == 3);
  CHECK(value_of(data, "custom_sql(SELECT max(user.age) FROM data)") == 40);
  CHECK(value_of(data, "column_count") == 2);
  CHECK(must({"analyze", data, "--metric", "size", "--by", "user.home.zip"}).each("metrics", "value") == "2 1 1");
  CHECK_SAYS(cli({"analyze", data, "--metric", "sum(user.agee)"}).said, "did you mean 'user.age'");
}

TEST_CASE("what is no object has no fields, and is read as before", "[source]") {
  const Sandbox sandbox;
  write("d.jsonl", R"({"a": {"n": 1, "n": 1}})"
                   "\n"
                   R"({"a": "{broken"})"
                   "\n"
                   R"({"a": [1, {"n": 5}]})"
                   "\n");
  CHECK(value_of("d.jsonl", "sum(a.n)") == 1);
  CHECK(value_of("d.jsonl", "completeness(a)") == 1);
  std::string deep = "1";
  for (int depth = 0; depth < 100; ++depth) deep.insert(0, "{\"a\":").append("}");
  write("deep.jsonl", deep);
  CHECK(value_of("deep.jsonl", "size") == 1);
}

TEST_CASE("the schema test sees nested keys", "[source]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.jsonl\nevery: 1d\nchecks: [{schema: true}]\n");
  int night = 0;
  const auto verdict = [&](const std::string& user) {
    write("d.jsonl", R"({"id": 1, "user": )" + user + "}");
    const Node check = cli({"verify", "s.yaml", "--at", date(night++)}).item("checks");
    return check["status"] == "fail" ? check["message"].text() : "";
  };
  CHECK(verdict(R"({"mail": "a", "age": 3})").empty());
  CHECK(verdict("null").empty());
  CHECK(verdict(R"({"mail": "a", "age": 3})").empty());
  CHECK(verdict(R"({"mail": "a", "age": "old"})") == "retyped user.age (number to text)");
  CHECK(verdict(R"({"email": "a", "age": "old"})") == "added user.email; removed user.mail");
}

TEST_CASE("the watch names the nested field that went empty", "[source]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.jsonl\nevery: 1d\nchecks: [{watch: {exclude: [debug]}}]\n");
  Ran ran;
  for (int night = 0; night <= 12; ++night) {
    std::string rows;
    for (int row = 0; row < 200; ++row) {
      const std::string cell = night == 12 && row % 2 == 0 ? "null" : std::to_string(20 + (row + night) % 40);
      rows += R"({"id": )" + std::to_string(night * 200 + row);
      rows += replace_all(R"(, "user": {"age": CELL}, "debug": {"n": CELL}})", "CELL", cell) + "\n";
    }
    write("d.jsonl", rows);
    ran = cli({"verify", "s.yaml", "--at", date(night)});
    CHECK(ran.code == (night == 12 ? 1 : 0));
  }
  CHECK(ran.each("checks", "metric") == "completeness(user.age)");
}

TEST_CASE("partition folders of text files can be named, and are no part of the schema", "[source]") {
  const Sandbox sandbox;
  const bool is_json = GENERATE(false, true);
  const auto part = [&](const std::string& folders, const std::string& number) {
    write("t/" + folders + (is_json ? "/p.jsonl" : "/p.csv"),
          is_json ? "{\"v\": " + number + "}" : "v\n" + number + "\n");
  };
  part("year=2025/place=a%20b", "1");
  part("year=2026/place=__HIVE_DEFAULT_PARTITION__", "2");
  part("year=2026/place=DE/v=9", "4");
  CHECK(value_of("t", R"x(sum(v, where="year > 2025"))x") == 6);
  CHECK(value_of("t", R"x(sum(v, where="place = 'a b'"))x") == 1);
  CHECK(value_of("t", R"x(sum(v, where="place IS NULL"))x") == 2);
  CHECK(value_of("t", "column_count") == 1);
}

TEST_CASE("a time column that is a partition folder spares the other days' files", "[source]") {
  const Sandbox sandbox;
  const auto night = [](int number, const std::string& metric) {
    write("s.yaml",
          "source: t\ntime_column: day\nrepository: 'memory:'\nchecks: [{metric: '" + metric + "', expect: '>= 0'}]\n");
    return cli({"verify", "s.yaml", "--at", date(number)}).item("checks")["value"];
  };
  write("t/day=" + date(0) + "/p.csv", "v,old\n1,x\n");
  write("t/day=" + date(1) + "/p.csv", "v\n2\n");
  write("t/day=" + date(3) + "/p.csv", "v\n4\n");
  CHECK(night(1, "completeness(old)") == 0);
  CHECK(night(1, "column_count") == 2);
  write("t/day=" + date(0) + "/p.csv", "v\n\"never closed");
  CHECK(night(1, "sum(v)") == 2);
  CHECK(night(2, "size") == 0);
  CHECK(night(0, "size").is_null());
}

TEST_CASE("a folder's name does not hide rows whose own time differs from it", "[source]") {
  const Sandbox sandbox;
  write("t/day=" + date(0) + "/p.csv", "day,v\n" + date(1) + ",1\n");
  write("t/day=" + date(1) + "/p.csv", "day,v\n" + date(1) + ",2\n");
  write("s.yaml", "source: t\ntime_column: day\nchecks: [{metric: sum(v), expect: 3}]\n");
  CHECK(cli({"verify", "s.yaml", "--at", date(1)}).code == 0);
}

}  // namespace
}  // namespace tidemark
