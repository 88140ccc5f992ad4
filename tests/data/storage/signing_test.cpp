#include "data/storage/signing.hpp"

#include "support/fixtures.hpp"

namespace tidemark {
namespace {

// The key and the signatures are the worked examples of Amazon's reference for Signature Version 4.
TEST_CASE("requests are signed as in the specification's examples", "[storage]") {
  const AwsKey key{.id = "AKIAIOSFODNN7EXAMPLE", .secret = "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"};
  const HttpRequest listing{.method = "GET", .url = "https://examplebucket.s3.amazonaws.com/?max-keys=2&prefix=J"};
  const std::string headers = join(signing_headers(listing, key, "us-east-1", at("2013-05-24T00:00:00Z")), "\n");
  CHECK_SAYS(headers, "Signature=34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7");
  CHECK_FALSE(contains(headers, key.secret));
}

}  // namespace
}  // namespace tidemark
