#include "core/http.hpp"

#include <curl/curl.h>

#include <algorithm>

namespace tidemark {
namespace {

struct BodySink {
  std::string& body;
  std::size_t most;

  static std::size_t take(char* bytes, std::size_t /*size*/, std::size_t count, void* self) {
    auto& [kept, limit] = *static_cast<BodySink*>(self);
    if (limit > 0) kept.append(bytes, count);
    return kept.size() > limit ? 0 : count;
  }
};

}  // namespace

HttpClient::HttpClient() : handle_{curl_easy_init(), curl_easy_cleanup} {}

HttpReply HttpClient::send(const HttpRequest& request) {
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{curl_slist_append(nullptr, "Expect:"),
                                                             curl_slist_free_all};
  for (const std::string& line : request.headers) headers.reset(curl_slist_append(headers.release(), line.c_str()));
  HttpReply reply;
  BodySink sink{reply.body, request.most_bytes};
  CURL* handle = handle_.get();
  curl_easy_reset(handle);
  curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "tidemark");
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, BodySink::take);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &sink);
  if (request.method == "POST") curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.body.c_str());
  if (request.direct) curl_easy_setopt(handle, CURLOPT_NOPROXY, "*");
  if (!request.ca_file.empty()) curl_easy_setopt(handle, CURLOPT_CAINFO, request.ca_file.c_str());
  if (!request.password.empty()) {
    curl_easy_setopt(handle, CURLOPT_USERNAME, request.user.c_str());
    curl_easy_setopt(handle, CURLOPT_PASSWORD, request.password.c_str());
  }

  const CURLcode result = curl_easy_perform(handle);
  curl_off_t asked_seconds = 0;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply.status);
  curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &asked_seconds);
  reply.retry_after = std::chrono::seconds{std::clamp<curl_off_t>(asked_seconds, 0, 86'400)};
  // curl_easy_strerror gives fixed phrases. Its more detailed error buffer would name the host.
  if (result != CURLE_OK)
    reply.failure = result == CURLE_WRITE_ERROR ? "the reply is too large" : lower(curl_easy_strerror(result));
  reply.untrusted = result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CONNECT_ERROR ||
                    result == CURLE_SSL_CACERT_BADFILE;
  return reply;
}

}  // namespace tidemark
