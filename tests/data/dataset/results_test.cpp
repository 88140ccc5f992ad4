#include "logic/model/tags.hpp"
#include "support/fixtures.hpp"

namespace tidemark {
namespace {

/// What `record` stores of the file, a point to a line.
std::string stored_from(const std::string& content, const Names& more = {"--at", "2026-03-09"}) {
  write("results", content);
  Names words{"record", "results"};
  words.insert(words.end(), more.begin(), more.end());
  must(words);
  std::string lines;
  const Ran history = must({"history"});
  for (const Node& point : history.json["points"].list()) {
    lines += point["time"].text().substr(5, 11) + " " + point["metric"].text() + " " +
             format_tags(tags_from_node(point["tags"])) + " " + exact_number(point["value"].number()) + "\n";
  }
  return lines;
}

constexpr const char* k_google = R"({"context": {"date": "2026-03-01T10:00:00+01:00"}, "benchmarks": [
  {"name": "sort/8", "run_name": "sort/8", "run_type": "iteration", "iterations": 9, "real_time": 1, "time_unit": "us", "swaps": 7},
  {"name": "sort/8", "run_name": "sort/8", "run_type": "iteration", "iterations": 9, "real_time": 2, "time_unit": "us", "swaps": 7},
  {"name": "sort/8", "run_name": "sort/8", "run_type": "iteration", "iterations": 9, "real_time": 9, "time_unit": "us", "swaps": NaN},
  {"name": "sort/8_mean", "run_name": "sort/8", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 4, "time_unit": "us"},
  {"name": "find_median", "run_name": "find", "run_type": "aggregate", "aggregate_name": "median", "real_time": 5, "time_unit": "ns"},
  {"name": "broken", "run_type": "iteration", "error_occurred": true, "real_time": 0, "time_unit": "ns"}]})";

TEST_CASE("Google Benchmark's repetitions give their median, and a failed run gives no time of 0", "[dataset]") {
  const Sandbox sandbox;
  const std::string mark = GENERATE("", "\xEF\xBB\xBF");
  CHECK(stored_from(mark + k_google, {}) ==
        "03-01T09:00 errors benchmark=broken 1\n03-01T09:00 errors benchmark=find 0\n03-01T09:00 errors "
        "benchmark=sort/8 0\n"
        "03-01T09:00 real_time benchmark=find unit=ns 5\n"
        "03-01T09:00 real_time benchmark=sort/8 unit=us 2\n"
        "03-01T09:00 swaps benchmark=sort/8 7\n");
  CHECK_SAYS(must({"record", "results"}).said, "left out 'broken'");
  CHECK_SAYS(stored_from(k_google), "03-09T00:00 swaps");
}

TEST_CASE("the results of JMH, hyperfine and pytest-benchmark become series", "[dataset]") {
  const Sandbox sandbox;
  const auto [content, expected] = GENERATE(table<std::string, std::string>({
      {R"([{"benchmark": "a.B.c", "mode": "avgt", "threads": 4, "forks": 1, "params": {"size": "10", "mode": "x"},
            "primaryMetric": {"score": 1.5, "scoreError": "NaN", "scoreUnit": "ms/op"},
            "secondaryMetrics": {"·gc.count": {"score": 3, "scoreUnit": "counts"}, "gc.time": {"score": "NaN"}}}])",
       "03-09T00:00 gc.count benchmark=a.B.c mode=avgt param.mode=x size=10 threads=4 unit=counts 3\n"
       "03-09T00:00 score benchmark=a.B.c mode=avgt param.mode=x size=10 threads=4 unit=ms/op 1.5\n"},
      {R"({"results": [{"command": "make", "mean": 2, "stddev": null, "parameters": {"cache": "cold"}},
                       {"command": "make", "mean": 1, "parameters": {"cache": "warm"}}]})",
       "03-09T00:00 mean_seconds benchmark=make cache=cold 2\n03-09T00:00 mean_seconds benchmark=make cache=warm 1\n"},
      {R"({"machine_info": {}, "benchmarks": [{"fullname": "t.py::a[1]", "stats": {"mean": 3, "median": 2, "min": 1}}]})",
       "03-09T00:00 mean_seconds benchmark=t.py::a[1] 3\n03-09T00:00 median_seconds benchmark=t.py::a[1] 2\n"
       "03-09T00:00 min_seconds benchmark=t.py::a[1] 1\n"},
  }));
  CHECK(stored_from(content) == expected);
}

TEST_CASE("Prometheus's answers and Graphite's lines become series", "[dataset]") {
  const Sandbox sandbox;
  const std::string answer = R"({"status": "success", "data": {"resultType": )";
  SECTION("a range, in which NaN is skipped") {
    CHECK(stored_from(answer + R"("matrix", "result": [{"metric": {"__name__": "up", "job": "web"},
        "values": [[1772323200, "1"], [1772323260.5, "NaN"], [1772323320, "0"]]}]}})",
                      {}) == "03-01T00:00 up job=web 1\n03-01T00:02 up job=web 0\n");
  }
  SECTION("an expression's values have no name but the one that is given") {
    CHECK(stored_from(answer + R"("vector", "result": [{"metric": {"job": "web"}, "value": [1772323200, "2.5"]}]}})",
                      {"--metric", "rate"}) == "03-01T00:00 rate job=web 2.5\n");
    CHECK_SAYS(cli({"record", "results"}).said, "--metric");
  }
  SECTION("Graphite's tags, and its -1 for now") {
    CHECK(stored_from("web1.cpu 1 1772323200\r\nweb-2.cpu;rack=a=1 2 -1\r\nweb-3.cpu nan 1772323200\r\n") ==
          "03-01T00:00 web1.cpu  1\n03-09T00:00 web-2.cpu rack=a=1 2\n");
  }
  SECTION("a table whose keys only look like an answer's") {
    CHECK(stored_from("{\"status\": \"a\", \"errorType\": \"b\", \"n\": 1}\n{\"status\": \"c\", \"errorType\": \"b\", "
                      "\"n\": 2}\n") == "03-09T00:00 n errorType=b status=a 1\n03-09T00:00 n errorType=b status=c 2\n");
  }
}

TEST_CASE("results that hold no sound numbers are refused with the cause", "[dataset]") {
  const Sandbox sandbox;
  const auto [content, cause] = GENERATE(table<std::string, std::string>({
      {R"({"status": "error", "errorType": "timeout", "error": "too slow"})", "the query failed: too slow"},
      {R"({"status": "success", "data": {"resultType": "vector", "result": [{"histogram": [1, {}]}]}})",
       "native histogram"},
      {R"({"results": [{"command": "make"}]})", "hyperfine's JSON: an entry has no 'mean'"},
      {R"({"context": {}, "benchmarks": [{"name": "cut)", "JSON"},
      {R"([{"name": "a", "runs": 1, "timing": {"best": 1.5}}])", "nested in 'timing'"},
      {"a.b 1 1772323200\na{x=1} 2 1772323200\n", "results.json:2"},
  }));
  write("results.json", content);
  const Ran ran = cli({"record", "results.json", "--at", "2026-03-09"});
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, cause);
}

TEST_CASE("a column that gives each row a series of its own is named", "[dataset]") {
  const Sandbox sandbox;
  std::string rows = "time,value,host,commit\n";
  for (int i = 0; i < 12; ++i) rows += date(i) + ",1,a,c" + std::to_string(i) + "\n";
  write("s.csv", rows);
  CHECK_SAYS(cli({"detect", "s.csv", "--strategy", "auto"}).said, "the tag 'commit' differs");
}

}  // namespace
}  // namespace tidemark
