#include "data/storage/http.hpp"

#include <curl/curl.h>

#include <algorithm>
#include "base/lazy_library.hpp"

namespace tidemark {

TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_easy_cleanup);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_easy_escape);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_easy_getinfo);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_easy_init);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_easy_perform);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_easy_reset);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_easy_setopt);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_easy_strerror);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_easy_unescape);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_free);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_slist_append);
TIDEMARK_LAZY(TIDEMARK_LIBCURL, curl_slist_free_all);

namespace {

constexpr long k_receive_buffer_bytes = 256L << 10;

using CurlText = std::unique_ptr<char, void (*)(void*)>;

struct Exchange {
  CURL* handle;
  const HttpRequest& request;
  HttpReply& reply;

  static std::size_t take_header(char* bytes, std::size_t /*size*/, std::size_t count, void* self) {
    const std::string_view line{bytes, count};
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos)
      static_cast<Exchange*>(self)->reply.headers[lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
    return count;
  }

  static std::size_t take_body(char* bytes, std::size_t /*size*/, std::size_t count, void* self) {
    auto& [handle, request, reply] = *static_cast<Exchange*>(self);
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply.status);
    if (request.take && reply.is_success()) return request.take({bytes, count}) ? count : 0;
    if (request.most_bytes > 0) reply.body.append(bytes, count);
    return reply.body.size() > request.most_bytes ? 0 : count;
  }
};

void authenticate(CURL* handle, const HttpRequest& request) {
  if (request.password.empty()) return;
  curl_easy_setopt(handle, CURLOPT_USERNAME, request.user.c_str());
  curl_easy_setopt(handle, CURLOPT_PASSWORD, request.password.c_str());
}

}  // namespace

std::string HttpReply::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

HttpClient::HttpClient() : handle_{curl_easy_init(), curl_easy_cleanup} {}

HttpReply HttpClient::send(const HttpRequest& request) {
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{nullptr, curl_slist_free_all};

  const bool has_body = request.method == "POST" || request.method == "PUT";
  if (has_body) headers.reset(curl_slist_append(nullptr, "Expect:"));
  for (const std::string& line : request.headers) headers.reset(curl_slist_append(headers.release(), line.c_str()));
  HttpReply reply;
  CURL* handle = handle_.get();
  Exchange exchange{handle, request, reply};
  curl_easy_reset(handle);
  curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, request.keeps_dots ? 1L : 0L);
  curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "tidemark");
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, Exchange::take_header);
  curl_easy_setopt(handle, CURLOPT_HEADERDATA, &exchange);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, Exchange::take_body);
  curl_easy_setopt(handle, CURLOPT_WRITEDATA, &exchange);
  if (request.take) {
    curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, k_receive_buffer_bytes);
  } else {
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
  }
  if (const auto seconds = static_cast<long>(request.longest_silence.count()); seconds > 0) {
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, seconds);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, seconds);
  }
  if (has_body) {
    curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.body.c_str());
  }
  if (request.direct) curl_easy_setopt(handle, CURLOPT_NOPROXY, "*");
  if (!request.ca_file.empty()) curl_easy_setopt(handle, CURLOPT_CAINFO, request.ca_file.c_str());
  authenticate(handle, request);

  const CURLcode result = curl_easy_perform(handle);
  curl_off_t asked_seconds = 0;
  const char* redirect = nullptr;
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply.status);
  curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &asked_seconds);
  curl_easy_getinfo(handle, CURLINFO_REDIRECT_URL, &redirect);
  reply.retry_after = std::chrono::seconds{std::clamp<curl_off_t>(asked_seconds, 0, 86'400)};
  if (redirect != nullptr) reply.redirect = redirect;
  reply.declined = result == CURLE_WRITE_ERROR;
  // curl_easy_strerror gives fixed phrases. Its more detailed error buffer would name the host.
  if (result != CURLE_OK) reply.failure = reply.declined ? "the reply is too large" : lower(curl_easy_strerror(result));
  reply.untrusted = result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CONNECT_ERROR ||
                    result == CURLE_SSL_CACERT_BADFILE;
  return reply;
}

std::string percent_encoded(std::string_view text) {
  if (text.empty()) return {};
  const CurlText coded{curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free};
  return coded ? coded.get() : "";
}

std::string percent_decoded(const std::string& text) {
  if (!contains(text, "%")) return text;
  const CurlText plain{curl_easy_unescape(nullptr, text.c_str(), 0, nullptr), curl_free};
  return plain ? plain.get() : "";
}

}  // namespace tidemark
