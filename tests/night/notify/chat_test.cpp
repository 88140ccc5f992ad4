#include <fmt/core.h>

#include "support/fixtures.hpp"
#include "support/http_server.hpp"

namespace tidemark {
namespace {

/// Each column has a check that fails, and so an incident.
Ran fail_columns(const Names& columns, const std::string& format, const HttpServer& chat) {
  Names checks;
  for (const std::string& column : columns)
    checks.push_back(fmt::format(R"({{name: '{0}', metric: 'sum("{0}")', expect: 0}})", column));
  write("d.csv", join(columns, ",") + "\n" + join(Names(columns.size(), "1"), ",") + "\n");
  write("s.yaml",
        fmt::format("dataset: orders\nowner: sales\nsource: d.csv\nreport_url: https://ci.example/{{date}}.html\n"
                    "notify: {{format: {}, url: '{}'}}\nchecks: [{}]",
                    format, chat.url(), join(checks, ", ")));
  return cli({"verify", "s.yaml", "--at", date(0)});
}

std::size_t mentions(const std::string& text, const std::string& part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

TEST_CASE("a chat gets one message for each incident, with each finding once", "[notify]") {
  const Sandbox sandbox;
  HttpServer chat;
  const std::string format = GENERATE("slack", "teams");
  const Ran ran = fail_columns({"a", "b"}, format, chat);
  REQUIRE(chat.requests().size() == 2);
  const Node body = parse_json(chat.requests()[0].body);
  const std::string shown = stored_json(body[format == "slack" ? "blocks" : "attachments"]);
  const std::string id = ran.item("incidents")["id"].text();
  for (const std::string& part : Names{"orders: new failure", "since " + date(0) + " · owner sales",
                                       "tidemark ack " + id, "https://ci.example/" + date(0) + ".html#incident-" + id})
    CHECK_SAYS(shown, part);
  CHECK(mentions(shown, "1, expected 0") == 1);
  CHECK_FALSE(contains(shown, "mrkdwn"));
  CHECK_FALSE(contains(shown, "\"TextBlock\""));
}

TEST_CASE("a flood of long and hostile incidents keeps within a chat's limits", "[notify]") {
  const Sandbox sandbox;
  HttpServer chat;
  Names columns;
  for (int i = 0; i < 30; ++i)
    columns.push_back(fmt::format("<!channel> {} {}", i, replace_all(std::string(900, 'x'), "x", "é")));
  fail_columns(columns, GENERATE("slack", "teams"), chat);
  REQUIRE(chat.requests().size() == 11);
  CHECK_SAYS(chat.requests().back().body, "20 more incidents");
  for (const HttpServer::Request& request : chat.requests()) {
    CHECK(request.body.size() < 20'000);
    const Node body = parse_json(request.body);
    CHECK_FALSE(contains(stored_json(body["text"]), "<!"));
    for (const Node& block : body["blocks"].list()) {
      if (block["text"].is_map())
        CHECK(block["text"]["text"].text().size() <= (block["type"] == "header" ? 150U : 3000U));
    }
  }
}

}  // namespace
}  // namespace tidemark
