#include <cstdlib>

#include "data/storage/aws_settings.hpp"
#include "data/storage/s3_replies.hpp"
#include "support/fixtures.hpp"
#include "support/http_server.hpp"
#include "support/variable.hpp"

namespace tidemark {
namespace {

Ran sum_of(const std::string& url) { return cli({"analyze", url, "--metric", "sum(n)"}); }

TEST_CASE("a file on the web is fetched through redirects and passing faults", "[source]") {
  HttpServer server{{"503 Busy", "302 Found\r\nLocation: /moved", "drop", "200 OK\n\nn\n1\n2\n"}};
  CHECK(sum_of(server.url() + "/export?day=1&kind=*").item("metrics")["value"] == 3);
  CHECK_SAYS(server.requests().at(0).head, "GET /export?day=1&kind=* ");
  CHECK_SAYS(server.requests().back().head, "GET /moved ");
}

TEST_CASE("what is no data is refused, without the URL's secrets", "[source]") {
  const Sandbox sandbox;
  const auto [reply, cause] = GENERATE(table<std::string, std::string>({
      {"403 Forbidden", "answered 403"},
      {"200 OK\r\nContent-Type: text/html\n\n<html>Sign in</html>\n", "web page"},
      {"302 Found\r\nLocation: file:///nowhere", "less secure"},
      {"200 OK\n\nn,m\n1\n", "fewer fields"},
  }));
  const HttpServer server{{reply}};
  write("s.yaml", "source: '" + replace_all(server.url(), "//", "//me:hunter2@") +
                      "/a.csv?sig=hunter3'\nchecks: [{metric: size}]\n");
  const Ran ran = cli({"verify", "s.yaml", "--report", "html=page.html"});
  CHECK(ran.code == 3);
  CHECK_SAYS(ran.said, cause);
  CHECK_FALSE(contains(ran.said + read_file("page.html", 9) + read_file("tidemark.db", 9), "hunter"));
}

TEST_CASE("certificates are verified", "[source]") {
  const Sandbox sandbox;
  const HttpServer server{{"200 OK\n\nn\n1\n", "200 OK\n\nn\n2\n"}, HttpServer::Security::tls};
  const Variable endpoint{"AWS_ENDPOINT_URL_S3", server.url()};
  const Variable config{"AWS_CONFIG_FILE", "/dev/null"};
  CHECK_SAYS(sum_of(server.url() + "/a.csv").said, "SSL_CERT_FILE");
  CHECK_SAYS(sum_of("s3://bucket/a.csv").said, "AWS_CA_BUNDLE");
  write("own.pem", server.certificate());
  const Variable for_web{"SSL_CERT_FILE", "own.pem"};
  const Variable for_s3{"AWS_CA_BUNDLE", "own.pem"};
  CHECK(sum_of(server.url() + "/a.csv").item("metrics")["value"] == 1);
  CHECK(sum_of("s3://bucket/a.csv").item("metrics")["value"] == 2);
}

TEST_CASE("a bucket that names its region is asked there", "[source]") {
  HttpServer server{{"301 Moved\r\nx-amz-bucket-region: eu-north-1", "200 OK\n\nn\n1\n"}};
  const Variable endpoint{"AWS_ENDPOINT_URL_S3", server.url()};
  const Variable key{"AWS_ACCESS_KEY_ID", "key"};
  const Variable secret{"AWS_SECRET_ACCESS_KEY", "secret"};
  CHECK(sum_of("s3://bucket/a.csv").item("metrics")["value"] == 1);
  CHECK_SAYS(server.requests().at(1).head, "/eu-north-1/s3/");
}

TEST_CASE("a key in an S3 URL is refused, and not repeated", "[source]") {
  const Ran ran = sum_of("s3a://AKIA:hun/ter2@bucket/a.csv");
  CHECK(ran.code == 2);
  CHECK_FALSE(contains(ran.said, "ter2"));
}

TEST_CASE("a broken listing cannot pass for a short one", "[source]") {
  const std::string object = "<Contents><Key>a &amp; b</Key><Size>3</Size></Contents>";
  CHECK(parse_listing("<ListBucketResult>" + object + "</ListBucketResult>").value().objects.at(0).key == "a & b");
  CHECK_FALSE(parse_listing("<ListBucketResult>" + object));
  CHECK_FALSE(parse_listing("<ListBucketResult><IsTruncated>true</IsTruncated>" + object + "</ListBucketResult>"));
  CHECK_FALSE(parse_listing("<html>Sign in</html>"));
}

TEST_CASE("a profile that needs another provider says so", "[source]") {
  const Sandbox sandbox;
  write("config", "[profile night]\n; sso_session = none\nrole_arn = arn\n");
  const Variable config{"AWS_CONFIG_FILE", "config"};
  const Variable profile{"AWS_PROFILE", "night"};
  const Variable key{"AWS_ACCESS_KEY_ID", ""};
  const Variable secret{"AWS_SECRET_ACCESS_KEY", ""};
  CHECK_REFUSES(AwsSettings::load(), Error, "the profile's role_arn");
}

}  // namespace
}  // namespace tidemark
