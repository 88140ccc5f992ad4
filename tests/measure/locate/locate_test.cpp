#include <algorithm>

#include "data/files/row_lines.hpp"
#include "support/deliveries.hpp"
#include "support/fixtures.hpp"
#include "support/http_server.hpp"
#include "support/property.hpp"

namespace tidemark {
namespace {

/// Orders in which the French rows have `cell` in the column.
Delivery with_french(const std::string& column, const std::string& cell, int night = 0) {
  Delivery delivery = orders_of(night);
  const auto place = static_cast<std::size_t>(std::ranges::find(delivery.header, column) - delivery.header.begin());
  for (Names& row : delivery.rows) {
    if (row[2] == "FR") row[place] = cell;
  }
  return delivery;
}

Node incident_of(const std::string& check, const std::string& source = "d.csv", const std::string& more = "") {
  write("s.yaml", "source: " + source + "\n" + more + "\nchecks: [" + check + "]");
  return cli({"verify", "s.yaml", "--at", date(0)}).item("incidents");
}

TEST_CASE("an incident names the segment that holds its fault, where one does", "[locate]") {
  const Sandbox sandbox;
  write("d.csv", with_french("amount", "9000").csv());
  for (const auto& [check, words] :
       {std::pair{"{metric: 'in_range(amount, max=5000)'}", "all in country=FR"},
        {"{metric: maximum(amount), expect: '< 5000'}", "all in country=FR"},
        {"{metric: {type: compliance, predicate: amount < 5000}, expect: 1}", "all in country=FR"},
        {"{metric: mean(amount), expect: '< 200'}", "mostly in country=FR"},
        {"{metric: sum(amount), expect: '< 40000'}", "mostly in country=FR"}}) {
    CAPTURE(check);
    const Node incident = incident_of(check);
    CHECK_SAYS(incident["summary"].text(), words);
    CHECK(incident["segment"]["country"] == "FR");
    CHECK(incident["columns"] == Node::List{"amount"});
    CHECK(must({"incidents"}).item("incidents")["summary"] == incident["summary"]);
  }
  CHECK(incident_of("{metric: 'in_range(amount, max=5000)'}", "d.csv", "examples: false")["segment"] == Node::Map{});
}

TEST_CASE("no segment is blamed for a fault that is everywhere, or in one row", "[locate]") {
  const Sandbox sandbox;
  const std::size_t step = GENERATE(1U, 3U, 20U, 1000U);
  for (int night = 0; night < 5; ++night) {
    Delivery delivery = orders_of(night);
    delivery.fill("amount", "90000", step);
    write("d.csv", delivery.csv());
    CHECK(incident_of("{metric: 'in_range(amount, max=5000)'}, {metric: mean(amount), expect: '< 200'}")["segment"] ==
          Node::Map{});
  }
}

TEST_CASE("a watch's incident names its segment, and its webhook hears of it", "[locate][watch]") {
  const Sandbox sandbox;
  HttpServer server;
  learn_feed("notify: " + server.url() + "\nchecks: [watch: true]", orders_of, 28);
  for (const auto& [column, cell] :
       {std::pair{"status", ""}, {"amount", "-999"}, {"mail", "N/A"}, {"status", "PAID"}}) {
    CAPTURE(column, cell);
    const Ran ran = verify_night(28, with_french(column, cell, 28));
    CHECK(ran.each("incidents", "segment") == R"({"country":"FR"})");
    CHECK_SAYS(ran.said, ".csv:");
  }
  CHECK_SAYS(server.requests().at(0).body, "all in country=FR");
}

TEST_CASE("the file that holds a fault is named, and example rows have their place and key", "[locate]") {
  struct Case {
    std::string why, ending, good, bad, example;
  };
  const auto row = GENERATE(values<Case>({
      {"titles, blank lines, filler and quoted line breaks all count", "csv", "id,v,note\n1,1,a\n2,1,b\n",
       "Export of today\n\nid,v,note\r\n3,1,\"two\r\nlines\"\r\n\r\n,,\r\n4,-1,c\r\n", "b.csv:8 (id = '4'): v = '-1'"},
      {"JSON Lines", "jsonl", R"({"id":1,"v":1})", "{\"id\":3,\"v\":1}\n\n{\"id\":4,\"v\":-1}\n",
       "b.jsonl:3 (id = '4'): v = '-1'"},
      {"an array has rows, not lines", "json", R"([{"id":1,"v":1}])", R"([{"id":3,"v":1},{"id":4,"v":-1}])",
       "b.json row 2 (id = '4'): v = '-1'"},
  }));
  CAPTURE(row.why);
  const Sandbox sandbox;
  write("a." + row.ending, row.good);
  write("b." + row.ending, row.bad);
  const Node incident = incident_of("{metric: 'in_range(v, min=0)'}", "'*." + row.ending + "'");
  CHECK(incident["file"] == "b." + row.ending);
  const Node check = cli({"verify", "s.yaml"}).item("checks");
  CHECK(check["examples"] == Node::List{row.example});
  CHECK(check["example_rows"].list().at(0)["key"]["id"] == "4");
}

TEST_CASE("each row's line is found, whatever its cells hold", "[locate][property]") {
  const Sandbox sandbox;
  check_property([] {
    const Names cells{"a", "\"x,y\"", "\"two\nlines\"", "\"say \"\"hi\"\"\"", "5\" disk", "\"\r\n\""};
    const std::string end = any::one_of({"\n", "\r\n", "\r"});
    std::string text = "id,v" + end;
    std::vector<std::size_t> rows;
    std::vector<std::size_t> lines;
    std::size_t line = 2;
    for (std::size_t left = any::size(1, 20); left > 0; --left) {
      if (any::size(0, 1) == 0) {
        text += end;
        ++line;
      }
      const std::string cell = any::one_of(cells);
      rows.push_back(rows.size() + 1);
      lines.push_back(line);
      text.append("1,").append(cell).append(end);
      line += contains(cell, "\n") ? 2 : 1;
    }
    write("d.csv", text);
    return lines_of_rows("d.csv", {.names = {"id", "v"}}, Quoting::doubled, rows) == lines;
  });
}

}  // namespace
}  // namespace tidemark
