#include "support/fixtures.hpp"
#include "support/http_server.hpp"

namespace tidemark {
namespace {

void suite(const HttpServer& server, const std::string& keys = "retries: 2") {
  write("s.yaml",
        "source: d.csv\nrepository: r.json\ntags: {entity: '<!channel>'}\nchecks: [{name: total, metric: 'sum(v)', "
        "expect: '< 10'}]\nnotify: {url: '" +
            server.url() + "/s3cret', headers: {Authorization: Bearer t0ken}, " + keys + "}");
}

Ran night(int number, int value, Names more = {}) {
  write("d.csv", "v\n" + std::to_string(value) + "\n");
  more.insert(more.begin(), {"verify", "s.yaml", "--at", date(number)});
  return cli(more);
}

std::string statuses(HttpServer& server) {
  Names found;
  for (const HttpServer::Request& request : server.requests())
    found.push_back(Ran{0, parse_json(request.body), ""}.each("events", "status"));
  return join(found, " ");
}

TEST_CASE("a problem and its recovery are each sent once", "[notify]") {
  const Sandbox sandbox;
  HttpServer server;
  suite(server);
  night(0, 1);
  night(1, 50, {"--dry-run"});
  CHECK(server.requests().empty());
  night(1, 50);
  night(1, 50);
  must({"backtest", "s.yaml"});
  night(1, 1);
  night(2, 1);
  CHECK(statuses(server) == "problem ok");
  CHECK_SAYS(server.requests().at(0).head, "Authorization: Bearer t0ken");
}

TEST_CASE("a source that cannot be read is an alarm too", "[notify]") {
  const Sandbox sandbox;
  HttpServer server;
  suite(server);
  CHECK(night(0, 1, {"--source", "missing.csv"}).code == 3);
  night(0, 1);
  CHECK(statuses(server) == "problem ok");
}

TEST_CASE("passing faults are retried, after the pause that the server asks for", "[notify]") {
  const Sandbox sandbox;
  HttpServer server{{"drop", "429 Busy\r\nRetry-After: 1"}};
  suite(server);
  CHECK_FALSE(contains(night(0, 50).said, "outbox"));
  const auto requests = server.requests();
  REQUIRE(requests.size() == 3);
  CHECK(requests[2].time - requests[1].time >= std::chrono::seconds{1});
}

TEST_CASE("what is not delivered goes out with the next run, in order, and no secret is shown or kept", "[notify]") {
  const Sandbox sandbox;
  const std::string fault = GENERATE("stall", "500 Broken", "404 Gone", "302 Found\r\nLocation: /elsewhere");
  HttpServer server{{fault}};
  suite(server, "retries: 0, timeout: 500ms");
  const Ran first = night(0, 50);
  CHECK(first.code == 1);
  CHECK_SAYS(first.said, "the outbox keeps 1 event");
  for (const char* secret : {"s3cret", "t0ken", "127.0.0.1"})
    CHECK_FALSE(contains(first.said + read_file("r.json", 1), secret));
  night(1, 1);
  night(2, 1);
  CHECK(statuses(server) == "problem problem ok");
}

TEST_CASE("a run with other tags does not take over the outbox", "[notify]") {
  const Sandbox sandbox;
  HttpServer server{{"500 Broken"}};
  suite(server, "retries: 0");
  night(0, 50, {"--tag", "env=prod"});
  night(0, 1, {"--tag", "env=dev"});
  CHECK(server.requests().size() == 1);
  night(0, 50, {"--tag", "env=prod"});
  CHECK(server.requests().size() == 2);
}

TEST_CASE("a long Retry-After holds back later runs too", "[notify]") {
  const Sandbox sandbox;
  HttpServer server{{"503 Later\r\nRetry-After: 3600"}};
  suite(server);
  night(0, 50);
  CHECK_SAYS(night(1, 1).said, "the outbox keeps 2 events");
  CHECK(server.requests().size() == 1);
}

TEST_CASE("the other formats", "[notify]") {
  const Sandbox sandbox;
  HttpServer server;
  SECTION("SkyWalking's has alarms only") {
    suite(server, "format: skywalking");
    night(0, 50);
    night(1, 1);
    REQUIRE(server.requests().size() == 1);
    const Node alarm = parse_json(server.requests()[0].body).list().at(0);
    CHECK(alarm["name"] == "<!channel>");
    CHECK(alarm["ruleName"] == "total");
    CHECK(alarm["startTime"] == to_millis(day(0)));
  }
  SECTION("Slack's keeps tags as text") {
    suite(server, "format: slack");
    night(0, 50);
    const Node body = parse_json(server.requests().at(0).body);
    CHECK_SAYS(body["text"].text(), "expected &lt; 10");
    const Node& about = body["blocks"].list().at(2)["elements"].list().at(0);
    CHECK(about["type"] == "plain_text");
    CHECK_SAYS(about["text"].text(), "entity=<!channel>");
  }
}

TEST_CASE("a refused problem is not sent after its recovery", "[notify]") {
  const Sandbox sandbox;
  HttpServer server{{"400 Bad", "400 Bad"}};
  suite(server, "retries: 0");
  CHECK_SAYS(night(0, 50).said, "the outbox keeps 1 event");
  CHECK_SAYS(night(1, 5).said, "refused 1 event");
  CHECK_FALSE(contains(night(2, 5).said, "outbox"));
  CHECK(statuses(server) == "problem problem ok");
}

}  // namespace
}  // namespace tidemark
