#include <zlib.h>

#include "data/engine/engine.hpp"
#include "data/files/written_number.hpp"
#include "support/fixtures.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

struct Case {
  std::string why;
  std::string content;
  std::string metric;
  Node expected;  // A value, or a part of the refusal.
  Names flags{};
  std::string file = "d.csv";
};

/// More rows than the sample from which kinds are guessed.
std::string many(const std::string& cell) {
  std::string rows = "id,v\n";
  for (int i = 1; i <= 21'000; ++i) rows += std::to_string(i) + "," + cell + "\n";
  return rows;
}

void check_case(const Case& row) {
  const Sandbox sandbox;
  write(row.file, row.content);
  Names words{"analyze", row.file, "--metric", row.metric};
  words.insert(words.end(), row.flags.begin(), row.flags.end());
  const Ran ran = cli(words);
  CAPTURE(row.why, ran.said);
  REQUIRE(ran.code == (row.expected.is_text() ? 3 : 0));
  CHECK((row.expected.is_text() ? contains(ran.said, row.expected.text())
                                : ran.item("metrics")["value"] == row.expected));
}

TEST_CASE("a file as people save it gives the result of a clean one", "[engine]") {
  const std::vector<Case> cases{
      {"semicolons and decimal commas", "id;v\n1;1.002,5\n2;3,25\n", "sum(v)", 1005.75},
      {"one column settles another's decimal mark", "w;v\n2,5;1,234\n", "sum(v)", 1.234},
      {"a mark, tabs and Windows line ends", "\xEF\xBB\xBFv\tn\r\n2\ta\r\n3\tb\r\n", "sum(v)", 5},
      {"mixed line ends and a line of spaces", "id,v\n1,2\r\n   \n2,3\r3,4\n", "sum(v)", 9},
      {"a title padded by a spreadsheet", "Sales,,\n,,\nid,v,n\n1,2,a\n", "sum(v)", 2},
      {"export details as wide as the table", "Report,Sales\nExported,2026-01-01\n\nid,v\n1,2\n2,3\n", "size", 2},
      {"comments above the header", "# a,b\n# c,d\nid,v\n1,2\n", "size", 1},
      {"a column without a name", "name,city,\nana,porto,x\nbo,oslo,y\n", "size", 2},
      {"a code that is sometimes a number", "sku,size\nA,XL\nB,42\nC,M\n", "size", 3},
      {"quotes that are only text", "id\tt\n1\t\"A\" by B\n", "max_length(t)", 8, {"--quoting", "none"}},
      {"quotes behind backslashes", "id,t\n1,\"a\\\",b\"\n", "max_length(t)", 4, {"--quoting", "backslash"}},
      {"times a microsecond apart", "t,v\n2026-01-01 00:00:00.000001,1\n2026-01-01 00:00:00.000002,1\n",
       "primary_key(t)", 1},
      {"a date filter on no rows", "t,v\n", "size(where=\"year(t) = 2026\")", 0},
      {"two files in one", "id,v\n1,2\nid,v\n2,3\n", "sum(v)", 5},
      {"two files of only text in one", "a,b\nx,y\na,b\nx,z\n", "size", 2},
      {"a second file with a mark", "id,v\n1,2\n\xEF\xBB\xBFid,v\n2,3\n", "size", 2},
      {"a second file with a nameless index", ",v\n0,2\n,v\n0,3\n", "size", 2},
      {"a second file beyond the sample", many("1") + "id,v\n0,1\n", "sum(v)", 21'001},
      {"one cell that is its column's name", "a,b\nx,b\n,b\na,y\n", "size", 3},
      {"a sep= line", "sep=|\nid|v\n1|2\n", "sum(v)", 2},
      {"a space after each delimiter", "id, s\n1, paid\n2, open\n", "size(where=\"s = 'paid'\")", 1},
      {"a delimiter at the end of each data row", "id,v\n1,2,\n2,3,\n", "sum(v)", 5},
      {"a line break in the header", "\"order\nid\",v\r\n1,2\r\n", "sum(v)", 2},
      {"thousands in quotes", "id,v\n1,\"1,234.5\"\n", "sum(v)", 1234.5},
      {"dates compare as dates", "d;v\n13.04.2026;1\n01.05.2026;2\n", "sum(v, where=\"d >= '2026-05-01'\")", 2},
      {"long ids stay distinct", "id,v\n9000000000000000001,1\n9000000000000000003,1\n", "uniqueness(id)", 1},
      {"a path that looks like a glob", "id,v\n1,2\n", "sum(v)", 2, {}, "o'neil [2]/d?.csv"},
      {"another encoding", "n,v\ncaf\xE9,1\n", "max_length(n)", 4, {"--encoding", "latin-1"}},
      {"totals dropped on request", "n,v\na,1\nb,2\nTotal,3\n", "sum(v)", 3, {"--totals", "drop"}},
      {"JSON keys that come late", "{\"v\": 1}\n{}\n{\"w\": \"2.5\"}\n", "sum(w)", 2.5, {}, "d.jsonl"},
  };
  for (const Case& row : cases) check_case(row);
}

TEST_CASE("rows beyond the sample correct the guess", "[engine]") {
  const std::vector<Case> cases{
      {"a late fraction is not rounded", many("1") + "0,2.5\n", "sum(v)", 21'002.5},
      {"a column that an export emptied", "c,v\nDE,NA\nFR,NA\n", "completeness(v)", 0},
      {"a late first value", many("") + "0,7\n", "maximum(v)", 7},
      {"a late leading zero is another value", many("7") + "0,007\n", "count_distinct(v)", 2},
      {"a late word makes it text", many("1") + "0,oops\n", "max_length(v)", 4},
      {"and is quoted to a numeric metric", many("1") + "0,oops\n", "sum(v)", "row 21001 holds 'oops'"},
      {"also through a filter", many("1") + "0,oops\n", "size(where=\"v > 0\")", "oops"},
      {"a late NA is not counted as a value", many("1") + "0,NA\n", "completeness(v)", 21'000.0 / 21'001},
      {"late rows of empty cells", many("1") + ",\n,\n", "size", 21'000},
      {"a late change of line ends", many("1") + "0,1\r\n0,1\r\n", "size", 21'002},
  };
  for (const Case& row : cases) check_case(row);
}

TEST_CASE("what is ambiguous or broken is refused with its cause", "[engine]") {
  const std::vector<Case> cases{
      {"a short last row", "id,v,n\n1,2,a\n2,3,b\n3,4", "size", "line 4"},
      {"a long row", "id,v\n1,2\n2,3,9\n3,4\n", "size", "line 3"},
      {"an open quote", "id,v\n1,\"2\n2,3\n", "size", "quote"},
      {"no header", "1,2\n3,4\n", "size", "--skip"},
      {"a row of units", "id,v\nno,kg\n1,2\n2,3\n", "size", "units"},
      {"a blank line and an odd row", "n,v\na,1\nb,2\n\nc,unknown\nd,4\n", "size", "--skip"},
      {"a header wider than its rows", "name,city,note\nana,porto\nbo,oslo\n", "size", "line 2 has 2 fields"},
      {"export details without a gap", "By,Ana\nDept,Sales\nname,v\na,1\nb,2\n", "size", "--skip 2"},
      {"years for times", "d,v\n2026,1\n", "freshness(d)", "not a time"},
      {"units for one column only", "id,v\n,$\n1,2\n", "size", "units"},
      {"a row of totals", "n,v\na,1\nTotal,1\n", "sum(v)", "--totals"},
      {"two columns of one name", "v,V\n1,2\n", "sum(v)", "two columns"},
      {"thousands or decimals", "id;v\n1;1,234\n", "sum(v)", "--decimal"},
      {"day or month", "d,v\n03/04/2026,1\n", "freshness(d)", "--date-format"},
      {"spreadsheet serial dates", "d,v\n46090,1\n", "freshness(d)", "format the column as dates"},
      {"not UTF-8", "n,v\ncaf\xE9,1\n", "size", "--encoding"},
      {"nothing at all", "", "size", "empty"},
      {"JSON cut short", "{\"v\": 1}\n{\"v\":", "size", "record 2", {}, "d.jsonl"},
  };
  for (const Case& row : cases) check_case(row);
}

TEST_CASE("rows of empty cells are never left out or counted silently", "[engine]") {
  const Sandbox sandbox;
  write("two.csv", "a,b\n1,2\n,\n");
  write("one.csv", "a\n1\n\n2\n");
  CHECK_SAYS(must({"analyze", "two.csv", "--metric", "size"}).said, "left out 1 row");
  CHECK_SAYS(must({"analyze", "one.csv", "--metric", "size"}).said, "counted 1 row");
}

TEST_CASE("a header that is left out gets a notice", "[engine]") {
  const Sandbox sandbox;
  write("d.csv", "id,v\n1,2\nid,v\n,\n2,3\nid,v\n");
  const Ran ran = cli({"analyze", "d.csv", "--metric", "size"});
  CHECK(ran.each("metrics", "value") == "2");
  CHECK_SAYS(ran.said, "left out 2 repeats of the header");
  CHECK_SAYS(ran.said, "left out 1 row of only empty cells");
}

TEST_CASE("versions that are one number get a notice where they are compared", "[engine]") {
  const Sandbox sandbox;
  write("d.csv", "version,price\n1.1,10\n1.10,1\n");
  CHECK_SAYS(cli({"analyze", "d.csv", "--metric", "count_distinct(version)"}).said, "--text");
  CHECK_SAYS(cli({"analyze", "d.csv", "--metric", "size", "--by", "version"}).said, "--text");
  CHECK_FALSE(contains(cli({"analyze", "d.csv", "--metric", "mean(version)", "--by", "price"}).said, "--text"));
}

TEST_CASE("a glob joins gzipped files by name, and notices one that is cut short", "[engine]") {
  const Sandbox sandbox;
  for (const auto& [name, content] : {std::pair{"a.csv.gz", "id,v\n1,2\n"}, std::pair{"b.csv.gz", "V;id\n3;2\n"}}) {
    gzFile file = gzopen(name, "wb");
    gzputs(file, content);
    gzclose(file);
  }
  CHECK(must({"analyze", "*.csv.gz", "--metric", "sum(v)"}).each("metrics", "value") == "5");
  const std::string whole = read_file("b.csv.gz", 1);
  write("b.csv.gz", whole.substr(0, whole.size() - 4));
  CHECK_SAYS(cli({"analyze", "*.csv.gz", "--metric", "size"}).said, "b.csv.gz: the file is cut short");
}

TEST_CASE("Parquet keeps its types, and NaN spares the other metrics", "[engine]") {
  const Sandbox sandbox;
  Engine engine;
  engine.run(
      "COPY (SELECT '007' AS code, x::DOUBLE AS x, DATE '2026-03-08' AS d FROM (VALUES ('1'), ('NaN')) t(x)) TO "
      "'d.parquet'");
  const Ran ran = must({"analyze", "d.parquet", "--at", "2026-03-09", "--timezone", "Europe/Berlin", "--metric",
                        "max_length(code)", "--metric", "variance(x)", "--metric", "freshness(d)"});
  CHECK(ran.each("metrics", "value") == "3 null 86400");
}

TEST_CASE("counts from Parquet's footers are those of its rows", "[engine]") {
  const Sandbox sandbox;
  Engine engine;
  engine.run("COPY (SELECT hash(n) AS h, nullif(n % 4, 0) AS v FROM range(200000) t(n)) TO 'a.parquet'");
  engine.run("COPY (SELECT hash(n) AS h FROM range(100000) t(n)) TO 'b.parquet'");
  const Ran ran = must({"analyze", "*.parquet", "--metric", "completeness(v)", "--metric", "compliance(v IS NOT NULL)",
                        "--metric", "completeness(v, where=\"v > 0\")"});
  CHECK(ran.each("metrics", "value") == "0.5 0.5 1");
}

TEST_CASE("rules hold on Parquet's decimals and floats as they are written", "[engine]") {
  const Sandbox sandbox;
  Engine{}.run("COPY (SELECT 1.50::DECIMAL(10, 2) AS d, 19.99::FLOAT AS f, 9000000000000000001 AS n) TO 'd.parquet'");
  const Ran ran = must({"analyze", "d.parquet", "--metric", "allowed_values(d, values=[1.5])", "--metric",
                        "in_range(f, min=19.99)", "--metric", "allowed_values(n, values=[9000000000000000001])"});
  CHECK(ran.each("metrics", "value") == "1 1 1");
}

TEST_CASE("a metric never takes another column's values", "[engine]") {
  const Sandbox sandbox;
  write("s.csv", "time,cpu,mem\n2026-03-01,5%,3\n");
  CHECK(cli({"record", "s.csv", "--metric", "cpu"}).code == 3);
  CHECK_SAYS(must({"record", "s.csv"}).said, "'cpu' became a tag");
}

TEST_CASE("a number reads the same in every way of writing it", "[engine]") {
  check_property([] {
    const double value = static_cast<double>(any::integer(-9'999'999'999, 9'999'999'999)) / 100;
    const std::string english = short_number(value, 15);
    const std::string german =
        replace_all(replace_all(replace_all(english, ",", "_"), ".", ","), "_", any::one_of({".", " ", "\u00A0", ""}));
    return parse_written_number(english, '.') == value && parse_written_number(german, ',') == value;
  });
  CHECK_FALSE(parse_written_number("1.5", ','));
  CHECK_FALSE(parse_written_number("12,34", '.'));
}

TEST_CASE("series files come in several shapes", "[engine]") {
  struct Shape {
    std::string file, content, metrics, values, tags;
  };
  const std::vector<Shape> shapes{
      {"long.csv", "Time,metric,value,host\n2026-03-09,a,1,h\n2026-03-09,a,2,h\n2026-03-10,a,NaN,h\n", "a", "2",
       R"({"host":"h"})"},
      {"wide.csv", "date;a;b\n13.04.2026;1,5;2\n", "a b", "1.5 2", "{} {}"},
      {"s.jsonl", R"({"time": 1773014400, "metric": "a", "value": 1, "tags": {"x": "1"}})", "a", "1", R"({"x":"1"})"},
      {"falcon.json",
       R"([{"endpoint": "h", "metric": "a", "timestamp": 1773014400, "step": 60, "value": 3, "counterType": "GAUGE", "tags": "x=1"}])",
       "a", "3", R"({"endpoint":"h","x":"1"})"},
      {"scrape", "# TYPE a gauge\na{p=\"x,\\\"y\",q=\"\"} 4 1773014400000\nb NaN\n", "a", "4", R"({"p":"x,\"y"})"},
  };
  for (const Shape& shape : shapes) {
    const Sandbox sandbox;
    write(shape.file, shape.content);
    must({"record", shape.file});
    const Ran history = must({"history"});
    CHECK(history.each("points", "metric") == shape.metrics);
    CHECK(history.each("points", "value") == shape.values);
    CHECK(history.each("points", "tags") == shape.tags);
  }
}

TEST_CASE("a faulty series file stores nothing", "[engine]") {
  const Sandbox sandbox;
  const auto [content, cause] = GENERATE(table<std::string, std::string>({
      {"time,a,b\n2026-03-09,1,2\n2026-03-10,1,3\n2026-03-11,1,oops\n", "oops"},
      {"time,a\n2026-03-09,1\n2026-02-30,1\n", "2026-02-30"},
      {"time,a\n2026-03-09,1\n,2\n", "row 2"},
  }));
  write("s.csv", content);
  const Ran ran = cli({"record", "s.csv"});
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, cause);
  CHECK_FALSE(file_exists("tidemark.db"));
}

TEST_CASE("a folder's name adds a column to Parquet, and replaces none", "[engine]") {
  const Sandbox sandbox;
  for (const std::string folder : {"country=DE", "year=2026"}) {
    write(folder + "/keep", "");
    Engine{}.run("COPY (SELECT unnest([NULL, 'FR']) AS country) TO '" + folder + "/d.parquet'");
  }
  CHECK(must({"analyze", "country=DE/d.parquet", "--metric", "completeness(country)"}).item("metrics")["value"] == 0.5);
  CHECK(must({"analyze", "year=2026/d.parquet", "--metric", "maximum(year)"}).item("metrics")["value"] == 2026);
}

TEST_CASE("a faulty row's cells do not change what the fault is called", "[engine]") {
  const Sandbox sandbox;
  write("d.csv", "a,b\n1,x\n2,y\n3,JSON,x\n");
  CHECK_SAYS(cli({"analyze", "d.csv", "--metric", "size"}).said, "more fields");
}

TEST_CASE("a folder that is named like a connection's keyword is a folder", "[dataset]") {
  const Sandbox sandbox;
  const std::string path = GENERATE("dbname=shop/d.csv", "lake/dbname=shop/d.csv", "lake/password=no/d.csv");
  write(path, "id\n1\n");
  CHECK(must({"analyze", path, "--metric", "size"}).each("metrics", "value") == "1");
}

TEST_CASE("all the nights are found, however wide their dates are", "[dataset]") {
  const Sandbox sandbox;
  const std::string format = GENERATE("%B-%d", "%A-%j", "%-d.%-m.%Y", "%Y/%b/%d");
  CAPTURE(format);
  for (const int number : {0, 10, 60, 200})
    write("d-" + Zone{}.format(day(number), format) + ".csv", "t\n" + date(number) + "\n");
  write("d-Summary-01.csv", "t\n" + date(0) + "\n");
  write("s.yaml", "source: 'd-{date:" + format + "}.csv'\ntime_column: t\nchecks: [{metric: size}]");
  must({"backfill", "s.yaml"});
  double rows = 0;
  const Ran history = must({"history"});
  for (const Node& point : history.json["points"].list()) rows += point["value"].number();
  CHECK(rows == 4);
}

}  // namespace
}  // namespace tidemark
