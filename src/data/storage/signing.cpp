#include "data/storage/signing.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <array>
#include <map>
#include <span>

#include "base/hex.hpp"

namespace tidemark {
namespace {

using Sha256 = std::array<unsigned char, crypto_hash_sha256_BYTES>;

std::span<const unsigned char> bytes_of(std::string_view text) {
  return {reinterpret_cast<const unsigned char*>(text.data()), text.size()};
}

std::string sha256_text(std::string_view text) {
  Sha256 hash{};
  crypto_hash_sha256(hash.data(), bytes_of(text).data(), text.size());
  return to_hex(hash);
}

Sha256 hmac(std::span<const unsigned char> key, std::string_view text) {
  crypto_auth_hmacsha256_state state;
  Sha256 code{};
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  crypto_auth_hmacsha256_update(&state, bytes_of(text).data(), text.size());
  crypto_auth_hmacsha256_final(&state, code.data());
  return code;
}

}  // namespace

Names signing_headers(const HttpRequest& request, const AwsKey& given, const std::string& region, Timestamp now) {
  const std::string rest = request.url.substr(request.url.find("://") + 3);
  const std::string host = rest.substr(0, rest.find('/'));
  const std::string target = rest.substr(host.size());
  const std::string path = target.substr(0, target.find('?'));
  const std::string query = target.substr(std::min(path.size() + 1, target.size()));
  const std::string time = Zone{}.format(now, "%Y%m%dT%H%M%SZ");
  const std::string content = sha256_text(request.body);

  std::map<std::string, std::string> signed_headers{
      {"host", host}, {"x-amz-content-sha256", content}, {"x-amz-date", time}};
  if (!given.session_token.empty()) signed_headers["x-amz-security-token"] = given.session_token;
  Names names;
  Names headers;
  std::string lines;
  for (const auto& [name, value] : signed_headers) {
    names.push_back(name);
    headers.push_back(fmt::format("{}: {}", name, value));
    lines += fmt::format("{}:{}\n", name, value);
  }
  const std::string canonical = join({request.method, path, query, lines, join(names, ";"), content}, "\n");

  const Names scope{time.substr(0, time.find('T')), region, "s3", "aws4_request"};
  Sha256 key = hmac(bytes_of("AWS4" + given.secret), scope[0]);
  for (const std::string& part : std::span{scope}.subspan(1)) key = hmac(key, part);
  const Sha256 signature = hmac(key, join({"AWS4-HMAC-SHA256", time, join(scope, "/"), sha256_text(canonical)}, "\n"));
  headers.push_back(fmt::format("Authorization: AWS4-HMAC-SHA256 Credential={}/{}, SignedHeaders={}, Signature={}",
                                given.id, join(scope, "/"), join(names, ";"), to_hex(signature)));
  return headers;
}

}  // namespace tidemark
