#include <csignal>
#include <cstdlib>

#include "support/fixtures.hpp"
#include "support/http_server.hpp"
#include "support/process.hpp"
#include "support/servers.hpp"

namespace tidemark {
namespace {

std::string page(const std::string& entries, bool more = true) {
  return "200 OK\n\n{\"id\": \"q\"" + entries + (more ? R"(, "nextUri": "{url}/next"})" : "}");
}

const std::string k_one_column = R"(, "columns": [{"name": "n", "type": "bigint"}])";

std::string trino_at(const HttpServer& server) { return replace_all(server.url(), "http://", "trino://me@") + "/c/s"; }

Names size_of(const std::string& url) { return {"analyze", url, "--table", "t", "--metric", "size"}; }

TEST_CASE("Trino's pages are followed to the end, through empty and busy replies", "[database]") {
  HttpServer server{{"503 Busy", page(""), "429 Slow\r\nRetry-After: 0",
                     page(k_one_column + R"(, "data": [[9007199254740993], [null]])"), "502 Bad", "drop",
                     page(k_one_column), "504 Late", "200 OK", page(k_one_column + R"(, "data": [[3]])", false)}};
  CHECK(run_sql(trino_at(server), "SELECT n") == "9007199254740993 - 3");
  const auto requests = server.requests();
  CHECK(requests[1].head.starts_with("POST /v1/statement"));
  CHECK(requests[1].body == "SELECT n");
  CHECK(requests.back().head.starts_with("GET /next"));
  CHECK_SAYS(requests[1].head, "X-Trino-User: me\r\nX-Trino-Catalog: c\r\nX-Trino-Schema: s");
}

TEST_CASE("what goes wrong in Trino is an error without secrets, and never a part of the rows", "[database]") {
  const Sandbox sandbox;
  const auto [last, message] = GENERATE(table<std::string, std::string>({
      {page(R"(, "error": {"message": "node gone, hunter2", "errorType": "INTERNAL_ERROR"})", false),
       "failed in the cluster: node gone"},
      {"401 No", "TRINO_PASSWORD"},
      {"500 Oops", "answered 500"},
      {"200 OK\n\n<html>", "not Trino's"},
      {R"(200 OK)"
       "\n\n"
       R"({"id": "q", "nextUri": "http://localhost:1/next"})",
       "another host"},
  }));
  HttpServer server{{page(k_one_column + R"(, "data": [[1]])"), last}};
  Names words = size_of(replace_all(trino_at(server), "me@", "me:hunter2@"));
  words.insert(words.end(), {"--compute", "local"});
  const Ran ran = cli(words);
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, message);
  CHECK_FALSE(contains(ran.said, "hunter2"));
  CHECK_SAYS(server.requests().at(0).head, "Authorization: Basic bWU6aHVudGVyMg==");
}

TEST_CASE("--timeout and Ctrl-C cancel the query in Trino", "[database]") {
  const Sandbox sandbox;
  const bool by_signal = GENERATE(false, true);
  HttpServer server{Names(1000, page(""))};
  server.slow_down(Millis{50});
  Names words = size_of(trino_at(server));
  if (!by_signal) words.insert(words.end(), {"--timeout", "1s"});
  Process process{words, [] { ::setenv("TRINO_TOKEN", "t0ken", 1); }};
  REQUIRE(eventually([&] { return server.requests().size() > 1; }));
  if (by_signal) process.signal(SIGINT);
  CHECK(process.wait() == (by_signal ? 130 : 3));
  CHECK(std::ranges::any_of(server.requests(), [](const auto& request) {
    return request.head.starts_with("DELETE /next") && contains(request.head, "Authorization: Bearer t0ken");
  }));
}

TEST_CASE("Trino's certificate is verified", "[database]") {
  const Sandbox sandbox;
  HttpServer server{{page(k_one_column + R"(, "data": [[1]])", false)}, HttpServer::Security::tls};
  const std::string url = replace_all(server.url(), "https", "trino");
  CHECK_SAYS(cli(size_of(url + "?tls=true")).said, "no secure connection");
  CHECK(server.requests().empty());
  write("ca.pem", server.certificate());
  CHECK(run_sql(url + "?ca=ca.pem", "SELECT n") == "1");
}

void write_lineitem_suite(const std::string& schema) {
  write("s.yaml", "source: {url: '" + std::string{std::getenv("TIDEMARK_TEST_TRINO")} + "', table: tpch." + schema +
                      R"yaml(.lineitem}
checks:
  - {metric: size, expect: 6001215}
  - {metric: mean(quantity), by: returnflag, expect: between 25 and 26}
  - {metric: count_distinct(suppkey), expect: 10000}
  - {metric: "exact_quantile(discount, quantile=0.5)", expect: 0.05})yaml");
}

TEST_CASE("six million rows stay in the cluster", "[.trino]") {
  const Sandbox sandbox;
  const std::string url = fresh_database("trino");
  write_lineitem_suite("sf1");
  Process process{{"verify", "s.yaml"}};
  double peak = 0;
  for (double now = 0; (now = process.peak_megabytes()) > 0; std::this_thread::sleep_for(Millis{5})) peak = now;
  CHECK(process.wait() == 0);
  CHECK(peak > 0);
  CHECK(peak < 100);
  CHECK(run_sql(url, "SELECT count(DISTINCT node_id) FROM system.runtime.tasks WHERE raw_input_rows > 1000000") == "2");
}

// It leaves the cluster without its worker, and so runs alone and last.
TEST_CASE("a worker that dies in mid-query gives exit 3, and no value is saved", "[.kills_worker]") {
  const Sandbox sandbox;
  const std::string url = fresh_database("trino");
  write_lineitem_suite("sf100");
  Process process{{"verify", "s.yaml"}};
  REQUIRE(eventually([&] {
    return run_sql(url,
                   "SELECT count(*) FROM system.runtime.tasks WHERE node_id = 'worker' AND state = 'RUNNING' AND "
                   "raw_input_rows > 10000") != "0";
  }));
  ::kill(std::stoi(std::getenv("TIDEMARK_TEST_TRINO_WORKER")), SIGKILL);
  CHECK(process.wait() == 3);
  CHECK_SAYS(process.said(), "failed in the cluster");
  CHECK(must({"repo", "check", "tidemark.db"}).json["points"] == 0);
}

}  // namespace
}  // namespace tidemark
