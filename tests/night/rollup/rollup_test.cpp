#include <csignal>
#include <list>
#include <random>
#include <thread>

#include "support/fixtures.hpp"
#include "support/process.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

const std::string k_hosts = project_file("sample-data/rollup/hosts.xml");
const std::string k_samples = project_file("sample-data/rollup/samples.csv");

std::string with_samples(const std::string& kind) {
  if (kind == "file") return k_samples;
  std::string location = fresh_database(kind);
  load_table(location, "samples", {"taken timestamp", "host text", "loadavg text", "bytes_sent bigint"}, k_samples);
  return location;
}

Names hourly(const std::string& source, const std::string& destination,
             const Names& more = {"--from", "2026-03-09 06:00"}) {
  Names words{"rollup",    k_hosts,   "--source", source, "--dest",
              destination, "--every", "1h",       "--to", "2026-03-09 11:00"};
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string rolled_up(const std::string& location) {
  return run_sql(location, "SELECT period, host, samples, mean_load, state FROM host_load ORDER BY 1, 2") + "\n" +
         run_sql(location, "SELECT taken, host, megabytes FROM host_traffic ORDER BY 1, 2");
}

void write_template(const std::string& body, const std::string& sql = "SELECT * FROM data") {
  write("t.xml", "<dataset><source><sql>" + sql + "</sql></source><param name='dst_table_name'>'t'</param>\n" + body +
                     "</dataset>");
}

std::string field(const std::string& expression, const std::string& type = "string") {
  return "<field name='v' class='" + type + "'>" +
         (expression.starts_with('<') ? expression : "<![CDATA[" + expression + "]]>") + "</field>";
}

Ran one_period(const std::string& source = "d.csv", const std::string& destination = "out.db") {
  return cli({"rollup", "t.xml", "--source", source, "--dest", destination, "--every", "1d", "--from", date(0), "--to",
              date(0)});
}

TEST_CASE("the language means what the manual says", "[rollup]") {
  const Sandbox sandbox;
  write("d.csv", "k,n,s\na,1,x  y\nb,4,\"1,,2\"\na,10,7\na,,\n");
  const std::string by_key = "<group>source.$F{k}</group>";
  const auto [body, rows] = GENERATE_COPY(table<std::string, std::string>({
      {field("source.$F{n} / 4"), "0.25 1 2.5 -"},
      {field("0 - source.$F{n} / 4", "int"), "0 -1 -2 -"},
      {field("source.$F{k} + source.$F{n}"), "a1 b4 a10 -"},
      {field("expr('2' + source.$F{n})"), "3 6 12 -"},
      {field("source.$F{n} < '9'"), "true true false -"},
      {field("sum(1 / (source.$F{n} - 4)) + 1"), "INF"},
      {field("1 % 0 == 'INF' && count(*) == 4"), "true"},
      {field("get(split(source.$F{s}, ' '), 1)"), "y - - -"},
      {field("get(split(source.$F{s}, ','), 2)"), "- 2 - -"},
      {field("substr('añb', 1, count(*) - 3)"), "ñ"},
      {field("minioffset($P{end_time}, '-90')", "timestamp") + by_key, "2025-03-03 22:30:00 2025-03-03 22:30:00"},
      {field("avg(source.$F{n}) + count(source.$F{n})") + by_key, "7.5 5"},
      {field("source.$F{s}") + by_key, "- 1,,2"},
      {field("delta(source.$F{n})") + by_key + "<param name='show_group_detail'>'true'</param>", "INF INF 9 -"},
      {field("sum(source.$F{n})") + by_key +
           "<filter>$F{v} > $P{b}</filter><param name='b'>$P{a} * 2</param><param name='a'>2</param>",
       "11"},
      {field("<case><pred>source.$F{k} == 'a'</pred><case><pred>source.$F{s} == '7'</pred>expr(source.$F{s} * 2)</case>"
             "<otherwise>'a'</otherwise></case><otherwise>'b'</otherwise>"),
       "a b 14 a"},
  }));
  CAPTURE(body);
  write_template(body);
  const Ran ran = one_period();
  CAPTURE(ran.said);
  REQUIRE(ran.code == 0);
  CHECK(run_sql("out.db", "SELECT v FROM t") == rows);
}

TEST_CASE("lint places each mistake in a template, with a suggestion", "[rollup]") {
  const Sandbox sandbox;
  const auto [body, message] = GENERATE(table<std::string, std::string>({
      {field("$F{totl}") + "<innerfield name='total'>1</innerfield>", "did you mean 'total'?"},
      {field("summ(1)"), "did you mean 'sum'?"},
      {field("$F{w}") + "<innerfield name='w'>$F{v}</innerfield>", "a cycle: v uses w uses v"},
      {field("1 = 2"), "did you mean '=='?"},
      {field("split('a', ',')"), "get(list, index)"},
      {field("1") + "<fitler>true</fitler>", "did you mean 'filter'?"},
      {field("1") + "<param name='show_group_details'>true</param>", "did you mean 'show_group_detail'?"},
      {field("1", "float"), "needs a known class"},
      {"<field name='v' class='int'>1 < 2</field>", "CDATA"},
  }));
  write_template(body);
  const Ran ran = cli({"lint", "t.xml"});
  CHECK(ran.code == 2);
  CHECK_SAYS(ran.said, "t.xml:2: ");
  CHECK_SAYS(ran.said, message);
  CHECK(one_period().code == 2);
  CHECK_FALSE(file_exists("out.db"));
}

TEST_CASE("a template is read in the encoding that it declares", "[rollup]") {
  const Sandbox sandbox;
  write("d.csv", "a\n1\n");
  const auto [encoding, bytes, text] = GENERATE(table<std::string, std::string, std::string>(
      {{"GBK", "\xCE\xB4\xD6\xAA", "未知"}, {"ISO-8859-1", "\xE9", "é"}, {"UTF-16", "\xE9", "é"}}));
  write_template(field("'" + bytes + "'"));
  const std::string narrow = "<?xml version='1.0' encoding='" + encoding + "'?>\r\n" + read_file("t.xml", 1);
  std::string wide = "\xFF\xFE";
  for (const char c : narrow) wide += {c, '\0'};
  write("t.xml", encoding == "UTF-16" ? wide : narrow);
  CHECK(one_period().code == 0);
  CHECK(run_sql("out.db", "SELECT v FROM t") == text);
}

TEST_CASE("a table that no longer fits its template is never filled wrongly", "[rollup]") {
  const Sandbox sandbox;
  write("d.csv", "a\n1.75\n");
  const std::string destination = fresh_database(GENERATE(from_range(at_hand({"out.db", "postgres", "mysql"}))));
  write_template(field("source.$F{a}", "int"));
  REQUIRE(one_period("d.csv", destination).code == 0);
  write_template(field("source.$F{a}", "double"));
  if (destination == "out.db") write("t.xml", replace_all(read_file("t.xml", 1), "'t'", "'T'"));
  CHECK_SAYS(one_period("d.csv", destination).said, destination == "out.db" ? R"("skipped": 1)" : "would round");
  write_template(field("1", "int") + "<field name='more' class='int'>1</field>");
  CHECK_SAYS(one_period("d.csv", destination).said, "ALTER TABLE");
}

TEST_CASE("a value that is no number stops its period, and stores none of it", "[rollup]") {
  const Sandbox sandbox;
  write("d.csv", "s\nok 1\nok lots\n");
  write_template(field("get(split(source.$F{s}, ' '), 1)", "double"));
  const Ran ran = one_period();
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, "t.xml:2: 'lots' is not a number");
  CHECK(run_sql("out.db", "SELECT count(*) FROM t UNION ALL SELECT count(*) FROM tidemark_progress") == "0 0");
}

TEST_CASE("the sample gives the same rows in any mix of databases", "[rollup]") {
  const Sandbox sandbox;
  must(hourly(k_samples, "expected.db"));
  CHECK_SAYS(rolled_up("expected.db"), "2026-03-09 11:00:00|web2|4|");
  CHECK(run_sql("expected.db", "SELECT count(*) FROM host_traffic") == "46");
  const std::string source = with_samples(GENERATE(from_range(at_hand({"raw.db", "postgres", "mysql", "trino"}))));
  for (const std::string& kind : at_hand({"raw.db", "postgres", "mysql"})) {
    CAPTURE(source, kind);
    const std::string destination = fresh_database(kind);
    must(hourly(source, destination));
    CHECK(rolled_up(destination) == rolled_up("expected.db"));
  }
}

TEST_CASE("names and values stay text, and a source is only read", "[rollup]") {
  const Sandbox sandbox;
  const std::string database = with_samples(GENERATE(from_range(at_hand({"raw.db", "postgres", "mysql"}))));
  CAPTURE(database);
  write_template(
      R"(<param name="p">"x' OR ''=' \ ? $1"</param><field name="a&quot;`; --?" class="string">$P{p} + count(*)</field>)",
      "SELECT host FROM samples WHERE host = $P{p}");
  CHECK(one_period(database, database).code == 0);
  CHECK_SAYS(run_sql(database, "SELECT * FROM t"), R"(x' OR ''=' \ ? $10|t|)");
  write_template(field("1"), "DELETE FROM samples RETURNING host");
  CHECK(one_period(database, "other.db").code == 3);
  CHECK(run_sql(database, "SELECT count(*) FROM samples") == "48");
}

TEST_CASE("each period counts once", "[rollup]") {
  const Sandbox sandbox;
  const std::string source = with_samples("raw.db");
  must(hourly(source, "expected.db"));
  const std::string destination = fresh_database(GENERATE(from_range(at_hand({"out.db", "postgres", "mysql"}))));
  CAPTURE(destination);

  SECTION("a run without a start goes on from the last period") {
    must({"rollup", k_hosts, "--source", source, "--dest", destination, "--every", "1h", "--from", "2026-03-09 05:30",
          "--to", "2026-03-09 07:00"});
    CHECK(must(hourly(source, destination, {})).each("datasets", "periods") == "4 4");
    CHECK(must(hourly(source, destination)).each("datasets", "skipped") == "6 6");
  }
  SECTION("a gap is named") {
    for (const char* hour : {"2026-03-09 06:00", "2026-03-09 09:00"})
      must({"rollup", k_hosts, "--source", source, "--dest", destination, "--every", "1h", "--from", hour, "--to",
            hour});
    CHECK_SAYS(must(hourly(source, destination, {})).said, "load has a gap from 2026-03-09 07:00");
    must(hourly(source, destination));
  }
  SECTION("--redo replaces") {
    run_sql(source, "UPDATE samples SET host = 'old ' || host");
    must(hourly(source, destination));
    run_sql(source, "UPDATE samples SET host = substr(host, 5)");
    must(hourly(source, destination, {"--from", "2026-03-09 06:00", "--redo"}));
  }
  SECTION("periods of another length are refused") {
    must(hourly(source, destination));
    CHECK_SAYS(
        cli({"rollup", k_hosts, "--source", source, "--dest", destination, "--every", "1d", "--from", "2026-03-09"})
            .said,
        "overlaps");
  }
  SECTION("runs at once, some of them killed") {
    std::mt19937 random{7};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (int round = 0; round < 8; ++round) {
      const Process first{hourly(source, destination)};
      const Process second{hourly(source, destination)};
      std::this_thread::sleep_for(Millis{40 + random() % 100});
    }
    std::list<Process> runs;
    for (int i = 0; i < 3; ++i) runs.emplace_back(hourly(source, destination));
    for (Process& run : runs) CHECK(run.wait() == 0);
  }
  CHECK(rolled_up(destination) == rolled_up("expected.db"));
}

TEST_CASE("--delay holds back the periods that may still get rows", "[rollup]") {
  const Sandbox sandbox;
  const Timestamp before = clock_now();
  const Ran ran = must(
      {"rollup", k_hosts, "--source", k_samples, "--dest", "out.db", "--every", "1h", "--from", "9h", "--delay", "3h"});
  const Timestamp end = at(ran.item("datasets")["to"].text()) + std::chrono::hours{1};
  CHECK(end <= clock_now() - std::chrono::hours{3});
  CHECK(end > before - std::chrono::hours{4});
}

TEST_CASE("a suite judges what a rollup records", "[rollup]") {
  const Sandbox sandbox;
  must(hourly(k_samples, "out.db", {"--from", "2026-03-09 06:00", "--repo", "r.db"}));
  const Ran ran =
      cli({"verify", project_file("sample-data/rollup/hosts.yaml"), "--repo", "r.db", "--at", "2026-03-09 12:00"});
  CHECK(ran.each("checks", "status") == "pass fail");
  CHECK(ran.item("checks", 1)["tags"]["host"] == "web2");
}

TEST_CASE("--redo takes back a pass that the new value would not get", "[rollup]") {
  const Sandbox sandbox;
  write("t.xml", R"(<dataset name="load"><source><sql>SELECT v FROM data</sql></source>
    <param name="dst_table_name">'load'</param><field name="total" class="double">sum(source.$F{v})</field></dataset>)");
  write("s.yaml", "checks: [{metric: total, expect: '< 10'}]");
  for (const char* value : {"5", "500"}) {
    write("d.csv", std::string{"v\n"} + value + "\n");
    must({"rollup", "t.xml", "--source", "d.csv", "--dest", "out.db", "--every", "1d", "--from", date(0), "--to",
          date(0), "--repo", "tidemark.db", "--redo"});
    if (value == std::string{"5"}) must({"verify", "s.yaml", "--at", date(0)});
  }
  CHECK(must({"history"}).each("points", "value") == "500");
  CHECK(must({"history"}).each("points", "status") == "null");
}

TEST_CASE("--redo spares the points of a run with other tags", "[rollup]") {
  const Sandbox sandbox;
  must(hourly(k_samples, "a.db", {"--from", "2026-03-09 06:00", "--repo", "r.db", "--tag", "env=prod"}));
  const Node before = must({"history", "--repo", "r.db", "--tag", "env=prod"}).json["points"];
  must(hourly(k_samples, "a.db", {"--from", "2026-03-09 06:00", "--repo", "r.db", "--redo"}));
  CHECK_FALSE(before.list().empty());
  CHECK(must({"history", "--repo", "r.db", "--tag", "env=prod"}).json["points"] == before);
}

}  // namespace
}  // namespace tidemark
