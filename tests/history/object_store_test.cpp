// A repository on S3, against scripted answers. durability_test.cpp has a real server.

#include "support/fixtures.hpp"
#include "support/http_server.hpp"
#include "support/variable.hpp"

namespace tidemark {
namespace {

constexpr const char* k_missing = "404 Not Found\n\n<Error><Code>NoSuchKey</Code></Error>";
constexpr const char* k_written = "200 OK\r\nETag: \"one\"";
constexpr const char* k_changed = "412 Precondition Failed";

/// Records a value, and gives the first line of each request that it made.
std::pair<Ran, Names> record_with(std::vector<std::string> replies) {
  HttpServer server{std::move(replies)};
  const Variable endpoint{"AWS_ENDPOINT_URL_S3", server.url()};
  const Ran ran = cli({"record", "--metric", "m", "--value", "1", "--repo", "s3://bucket/r.db"});
  Names writes;
  for (const HttpServer::Request& request : server.requests()) {
    if (request.head.starts_with("PUT /bucket/r.db ")) writes.push_back(request.head);
  }
  return {ran, writes};
}

TEST_CASE("a server that ignores a condition never gets the repository", "[repository][s3]") {
  const Sandbox sandbox;
  const bool honours_first = GENERATE(false, true);
  const auto [ran, writes] =
      record_with({k_missing, k_missing, k_written, honours_first ? k_changed : k_written, k_written});
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, "ignores conditional writes");
  CHECK(writes.empty());
}

TEST_CASE("a write that is overtaken is made again", "[repository][s3]") {
  const Sandbox sandbox;
  const auto [ran, writes] =
      record_with({k_missing, k_missing, k_changed, k_changed, k_changed, k_missing, k_missing, k_written});
  CHECK(ran.code == 0);
  CHECK(ran.json["points"] == 1);
  REQUIRE(writes.size() == 2);
  CHECK_SAYS(writes[1], "If-None-Match: *");
}

TEST_CASE("an object that is no repository is named, and left as it is", "[repository][s3]") {
  const Sandbox sandbox;
  const auto [ran, writes] =
      record_with({std::string{k_written} + "\n\nid,name\n1,this is no database at all\n", "304 Not Modified"});
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, "s3://bucket/r.db");
  CHECK(writes.empty());
}

}  // namespace
}  // namespace tidemark
