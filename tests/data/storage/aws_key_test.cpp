#include "data/storage/aws_key.hpp"

#include "support/fixtures.hpp"
#include "support/http_server.hpp"

namespace tidemark {
namespace {

TEST_CASE("a credential_process is asked once for as long as its key lasts", "[storage]") {
  const Sandbox sandbox;
  const auto calls_for = [](const std::string& expiry) {
    write("key.json",
          R"({"Version": 1, "AccessKeyId": "id", "SecretAccessKey": "hunter2", "Expiration": ")" + expiry + "\"}");
    const std::string command = "cat key.json && printf . >>" + expiry;
    for (int i = 0; i < 3; ++i) CHECK(keys_of_process(command)().secret == "hunter2");
    return read_file(expiry, 1);
  };
  CHECK(calls_for("2999-01-01T00:00:00Z") == ".");
  CHECK(calls_for("2020-01-01T00:00:00Z") == "...");
  CHECK_REFUSES(keys_of_process("false")(), Error, "has failed");
  CHECK_REFUSES(keys_of_process("echo hunter2")(), Error, "did not print JSON");
}

TEST_CASE("a web identity token is traded for a key, and is in no message", "[storage]") {
  const Sandbox sandbox;
  write("token", "a.b+c\n");
  HttpServer sts{
      {"400 Bad\n\n<ErrorResponse><Error><Code>ExpiredToken</Code><Message>a.b+c</Message></Error></ErrorResponse>",
       "200 "
       "OK\n\n<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials><AccessKeyId>id</"
       "AccessKeyId>"
       "<SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken></Credentials></"
       "AssumeRoleWithWebIdentityResult>"
       "</AssumeRoleWithWebIdentityResponse>"}};
  const AwsKeySource keys = keys_of_web_identity({"token", "arn:aws:iam::1:role/r", "ci", sts.url(), ""});
  CHECK_THROWS_WITH(keys(), "STS gave no key for the web identity token, and answered 400 ExpiredToken");
  CHECK(keys().session_token == "t");
  CHECK(keys().id == "id");
  REQUIRE(sts.requests().size() == 2);
  CHECK_SAYS(sts.requests()[1].body,
             "RoleArn=arn%3Aaws%3Aiam%3A%3A1%3Arole%2Fr&RoleSessionName=ci&WebIdentityToken=a.b%2Bc");
}

}  // namespace
}  // namespace tidemark
