#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "data/files/globbing.hpp"
#include "measure/analyzer/measure.hpp"
#include "support/fixtures.hpp"
#include "support/process.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

namespace fs = std::filesystem;

Ran analyze_with(const std::string& data, const std::string& metric, Names more = {}) {
  more.insert(more.begin(), {"analyze", data, "--metric", metric});
  return cli(more);
}

Node value_from(const std::string& data, const std::string& metric, const Names& more = {}) {
  const Ran ran = analyze_with(data, metric, more);
  CAPTURE(ran.said);
  REQUIRE(ran.code == 0);
  return ran.item("metrics")["value"];
}

void write_parquet(const std::string& path, const std::string& select) {
  fs::create_directories(fs::absolute(path).parent_path());
  Engine{}.run("COPY (" + select + ") TO '" + path + "' (FORMAT parquet)");
}

TEST_CASE("a file that changes between two statements is not measured", "[source]") {
  const Sandbox sandbox;
  write("d.csv", "id,v\n100,1\n");
  Engine engine;
  Dataset data{engine, {.place = Files{"d.csv"}}};
  SECTION("replaced") {
    write("new.csv", "v,id\n1,100\n");
    fs::rename("new.csv", "d.csv");
  }
  SECTION("grown, by half a row") { write("d.csv", "id,v\n100,1\n200"); }
  SECTION("gone") { fs::remove("d.csv"); }
  CHECK_REFUSES((Measurer{data, {}}.measure({{Metric::named("sum(v)")}})), Error, "changed while it was being read");
}

TEST_CASE("a wildcard passes over bookkeeping, and follows each link once", "[source]") {
  const Sandbox sandbox;
  for (const char* path : {"t/a/p.csv", "t/_2026.csv", "t/.hidden.csv", "t/_SUCCESS", "t/_temporary/0/p.csv",
                           "t/_day=1/p.csv", "other/p.csv"}) {
    fs::create_directories(fs::path{path}.parent_path());
    write(path, "v\n1\n");
  }
  fs::create_directory_symlink("../other", "t/linked");
  fs::create_directory_symlink("..", "t/a/up");
  CHECK(expand_globs(local_storage(), {"t/**"}) ==
        Names{"t/_2026.csv", "t/_day=1/p.csv", "t/a/p.csv", "t/linked/p.csv"});
  CHECK(expand_globs(local_storage(), {"t/.*.csv", "t/_temporary/*/p.csv"}) ==
        Names{"t/.hidden.csv", "t/_temporary/0/p.csv"});
}

TEST_CASE("a folder that cannot be read is an error", "[source]") {
  const Sandbox sandbox;
  for (const char* folder : {"t/open", "t/locked"}) {
    fs::create_directories(folder);
    write(std::string{folder} + "/p.csv", "v\n1\n");
  }
  fs::permissions("t/locked", fs::perms::none);
  Process process{{"analyze", GENERATE("t/*/*.csv", "t/*/p.csv", "t/**/*.csv"), "--metric", "size"}, as_plain_user};
  CHECK(process.wait() == 3);
  fs::permissions("t/locked", fs::perms::owner_all);
  CHECK_SAYS(process.said(), "t/locked");
}

TEST_CASE("Hive's null partition is no value, and leaves its column's type", "[source]") {
  const Sandbox sandbox;
  write_parquet("t/year=2026/p.parquet", "SELECT 1 AS v");
  write_parquet("t/year=__HIVE_DEFAULT_PARTITION__/p.parquet", "SELECT 1 AS v");
  CHECK(value_from("t/*/*.parquet", "completeness(year)") == 0.5);
  CHECK(value_from("t/*/*.parquet", "maximum(year)") == 2026);
}

TEST_CASE("INT96 is an instant, unless it is said to be local", "[source]") {
  const Sandbox sandbox;
  // DuckDB cannot write the type, so this is its page and footer in Thrift: one row, with t = 2026-03-09 23:30.
  const std::string hex =
      "504152311500151815182c1502150015061506000000b0f278f14c0000b58d25001502192c48017315020015062500180174001602191c19"
      "1c26081c15061915001918017415001602163a163a26080000163a160200003600000050415231";
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  write("d.parquet", bytes);
  const Names in_berlin{"--at", "2026-03-10T00:00:00Z", "--timezone", "Europe/Berlin"};
  CHECK(value_from("d.parquet", "freshness(t)", in_berlin) == 1800);
  CHECK(value_from("d.parquet", "freshness(t)",
                   {in_berlin[0], in_berlin[1], in_berlin[2], in_berlin[3], "--int96", "local"}) == 5400);
}

TEST_CASE("words for no value are none among numbers, times and booleans, and text among text", "[source]") {
  const Sandbox sandbox;
  const std::string word = GENERATE("NA", "N/A", "#N/A", "NULL", "\\N", "  ");
  std::string late = "id,n\n";
  for (int row = 0; row < 24'999; ++row) late += "1,2\n";
  write("late.csv", late + "1," + word + "\n");
  write("d.csv", replace_all("id,n,t,b,code,none\n1,2,2026-03-09,true,MI,?\n2,?,?,?,?,?\n", "?", word));
  for (const auto& [column, share] : {std::pair{"n", 0.5}, {"t", 0.5}, {"b", 0.5}, {"code", 1}, {"none", 0}})
    CHECK(value_from("d.csv", fmt::format("completeness({})", column)) == share);
  CHECK(value_from("late.csv", "completeness(n)") == 24'999 / 25'000.0);
  CHECK_SAYS(analyze_with("late.csv", "mean(n)").said, "is read as no value; to settle that, add --null");
  const Ran settled = analyze_with("d.csv", "completeness(code)", {"--null", word, "--text", "code"});
  CHECK(settled.item("metrics")["value"] == 1);
  CHECK(settled.json["notices"].is_null());
  CHECK(cli({"init", "d.csv"}).code == 0);
}

TEST_CASE("null values and text columns count for every source, and an idle option is named", "[source][database]") {
  const Sandbox sandbox;
  const std::string kind = GENERATE(from_range(at_hand({"parquet", "sqlite.db", "postgres", "mysql"})));
  CAPTURE(kind);
  const std::string location = kind == "parquet" ? "d.parquet" : fresh_database(kind);
  Names options{"--null", "", "--null", "-999", "--null", "NA", "--text", "iso", "--skip", "1"};
  if (kind == "parquet") {
    write_parquet(location, "FROM (VALUES (-999, '', 'NA'), (4, 'a', 'PE')) AS t(n, s, iso)");
  } else {
    run_sql(location, "CREATE TABLE t (n integer, s text, iso text)");
    run_sql(location, "INSERT INTO t VALUES (-999, '', 'NA'), (4, 'a', 'PE')");
    options.insert(options.end(), {"--table", "t"});
  }
  CHECK(value_from(location, "mean(n)", options) == 4);
  CHECK(value_from(location, "completeness(s)", options) == 0.5);
  CHECK(value_from(location, "completeness(iso)", options) == 1);
  CHECK_SAYS(analyze_with(location, "size", options).said, "--skip has no effect");
}

TEST_CASE("a repeated name stops only what names it, and a file may have no header", "[source]") {
  const Sandbox sandbox;
  write("d.csv", "id,Other,v,other\n1,a,2,\n");
  CHECK(value_from("d.csv", "sum(v)") == 2);
  CHECK(value_from("d.csv", "completeness(other#2)") == 0);
  for (const char* metric : {"completeness(Other)", "size(where=\"Other = 'a'\")"})
    CHECK_SAYS(analyze_with("d.csv", metric).said, "two columns are named 'Other'");
  write("d.csv", GENERATE("1,ana,2.5\n2,bo,3.5\n",
                          "\xEF\xBB\xBF"
                          "1;ana;2,5\r\n\r\n2;bo;3,5"));
  CHECK(value_from("d.csv", "sum(column3)", {"--no-header"}) == 6);
  CHECK(value_from("d.csv", "sum(column1)", {"--no-header", "--skip", "1"}) == 2);
  CHECK_SAYS(analyze_with("d.csv", "size").said, "--no-header");
}

TEST_CASE("long integers keep their digits in sums, ranges and bounds", "[source][database]") {
  const Sandbox sandbox;
  const std::string kind = GENERATE(from_range(at_hand({"csv", "sqlite.db", "postgres"})));
  CAPTURE(kind);
  write("d.csv", "id,v\n1234567890123456789,9007199254740993\n1234567890123456701,-9007199254740992\n");
  const std::string location = kind == "csv" ? "d.csv" : fresh_database(kind);
  const Names table = kind == "csv" ? Names{} : Names{"--table", "t"};
  if (kind != "csv") {
    run_sql(location, "CREATE TABLE t (id bigint, v bigint)");
    run_sql(location,
            "INSERT INTO t VALUES (1234567890123456789, 9007199254740993), (1234567890123456701, -9007199254740992)");
  }
  CHECK(value_from(location, "range(id)", table) == 88);
  CHECK(value_from(location, "sum(v)", table) == 1);
  CHECK(value_from(location, "in_range(id, min=1234567890123456702)", table) == 0.5);
}

TEST_CASE("a range of dates includes its last day", "[source]") {
  const Sandbox sandbox;
  write("d.csv", "t\n2025-03-01 23:00\n2025-03-02 00:00\n");
  CHECK(value_from("d.csv", "in_range(t, min=2025-01-01, max=2025-03-01)", {"--timezone", "Asia/Tokyo"}) == 0.5);
}

TEST_CASE("a JSON string of digits is text to the schema, but not on the night of an upgrade", "[source]") {
  const Sandbox sandbox;
  write("s.yaml", "source: d.jsonl\nrepository: r.json\nevery: 1d\nchecks: [schema: true, metric: sum(code)]");
  const auto status_with = [](int night, const std::string& code) {
    write("d.jsonl", "{\"code\": " + code + "}\n");
    return cli({"verify", "s.yaml", "--at", date(night), "--only", "schema"}).json["status"];
  };
  status_with(0, "30");
  SECTION("a number that gains quotes") { CHECK(status_with(1, "\"30\"") == "fail"); }
  SECTION("a schema that format 1 stored") {
    write("r.json", replace_all(read_file("r.json", 1), "\"file\": \"s.yaml\",\n", "\"file\": \"\",\n"));
    write("r.json", replace_all(read_file("r.json", 1), "\"version\": 3", "\"version\": 1"));
    for (int again = 0; again < 2; ++again) CHECK(status_with(1, "\"30\"") == "pass");
    CHECK(status_with(2, "\"a30\"") == "pass");
    CHECK(status_with(3, "30") == "fail");
  }
  write("d.jsonl", "{\"code\": \"1.10\"}\n{\"code\": \"1.1\"}\n");
  CHECK(value_from("d.jsonl", "max_length(code)") == 4);
  CHECK(value_from("d.jsonl", "count_distinct(code)") == 2);
  CHECK(value_from("d.jsonl", "sum(code)") == 2.2);
}

TEST_CASE("a source in WAL mode is left as it was found, and may hold Unix seconds", "[source]") {
  const Sandbox sandbox;
  for (const char* sql :
       {"PRAGMA journal_mode = WAL", "CREATE TABLE t (at timestamp)", "INSERT INTO t VALUES (1740823200)"})
    run_sql("app.db", sql);
  fs::permissions("app.db", fs::perms::owner_read);
  Process process{{"analyze", "app.db", "--table", "t", "--metric", "freshness(at)", "--at", "2025-03-01T11:00:00Z"},
                  as_plain_user};
  CHECK(process.wait() == 0);
  CHECK_SAYS(process.said(), "3,600");
  CHECK_FALSE(fs::exists("app.db-shm"));
}

TEST_CASE("input past a limit is refused by its cause", "[source]") {
  const Sandbox sandbox;
  std::string keys;
  for (int key = 0; key <= 10'000; ++key) keys += fmt::format("{{\"k{}\":1}}\n", key);
  write("keys.jsonl", keys);
  write("line.csv", std::string(2 << 20, 'x'));
  write("row.csv", "id,v\n1," + std::string(10 << 20, 'x') + "\n2,b\n");
  for (const auto& [file, cause] :
       {std::pair{"keys.jsonl", "10,000 columns"}, {"line.csv", "limit of 1 MB"}, {"row.csv", "limit of 2 MB"}})
    CHECK_SAYS(analyze_with(file, "size").said, cause);
}

TEST_CASE("many columns that each need a query give what each gives alone", "[source][analyzer]") {
  const Sandbox sandbox;
  std::string text = "k,none,c0,c1,c2,c3,c4,c5,c6,c7,c8\n";
  for (int row = 0; row < 40; ++row) {
    text += fmt::format("s{},", row % 2);
    for (int column = 0; column < 9; ++column) text += fmt::format(",{}", row * (column + 3) % 11);
    text += "\n";
  }
  write("d.csv", text);
  Names all{"analyze", "d.csv", "--by", "k"};
  Names alone;
  for (int column = 0; column < 9; ++column) {
    for (const char* form : {"distribution(c{})", "uniqueness(c{}, where=\"none = 'x' OR c0 > 2\")"}) {
      const std::string metric = fmt::format(fmt::runtime(form), column);
      all.insert(all.end(), {"--metric", metric});
      alone.push_back(analyze_with("d.csv", metric, {"--by", "k"}).each("metrics", "value"));
    }
  }
  CHECK(must(all).each("metrics", "value") == join(alone, " "));
}

TEST_CASE("small files that were read together keep states of their own", "[source][analyzer]") {
  const Sandbox sandbox;
  const std::string checks =
      "\nevery: 1d\nchecks: [{metric: mean(v), by: k}, metric: completeness(v), metric: schema, metric: skewness(v)]";
  write("whole.yaml", "source: '*.csv'\nrepository: 'memory:'" + checks);
  write("parts.yaml", "source: '*.csv'\nincremental: true" + checks);
  write("word.csv", "k,v,code\na,1,x7\n");
  for (int file = 0; file < 12; ++file)
    write(fmt::format("{}.csv", file), fmt::format("k,v,code\na,{0},7\nb,{0}{0},\n", file + 1));
  for (const char* gone : {"3.csv", "word.csv", "4.csv"}) {
    const std::string whole = must({"verify", "whole.yaml"}).each("checks", "message");
    CHECK(must({"verify", "parts.yaml"}).each("checks", "message") == whole);
    CHECK(must({"history", "--metric", "schema"}).item("points")["value"]["code"] ==
          (fs::exists("word.csv") ? "text" : "number"));
    fs::remove(gone);
  }
}

}  // namespace
}  // namespace tidemark
