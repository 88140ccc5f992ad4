#include "notify/webhook.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <memory>
#include <thread>

namespace tidemark {
namespace {

constexpr Millis k_first_pause{250};
constexpr Millis k_longest_pause = std::chrono::seconds{30};

std::size_t discard(char* /*bytes*/, std::size_t size, std::size_t count, void* /*sink*/) { return size * count; }

}  // namespace

Delivery post(const Target& target, const std::string& body, const std::string& idempotency_key) {
  const std::unique_ptr<CURL, void (*)(CURL*)> request{curl_easy_init(), curl_easy_cleanup};
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers{nullptr, curl_slist_free_all};
  Names lines = target.headers;
  lines.insert(lines.end(), {"Content-Type: application/json", "Expect:", "Idempotency-Key: " + idempotency_key});
  for (const std::string& line : lines) headers.reset(curl_slist_append(headers.release(), line.c_str()));
  CURL* handle = request.get();
  curl_easy_setopt(handle, CURLOPT_URL, target.url.c_str());
  curl_easy_setopt(handle, CURLOPT_USERAGENT, "tidemark");
  curl_easy_setopt(handle, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(handle, CURLOPT_POSTFIELDS, body.c_str());
  curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, static_cast<long>(target.timeout.count()));
  curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, discard);

  for (std::size_t attempt = 0;; ++attempt) {
    const CURLcode result = curl_easy_perform(handle);
    long status = 0;
    curl_off_t asked_seconds = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &asked_seconds);
    // An answer of 2xx counts even if its body then stalls: to send again would be to send twice.
    if (status >= 200 && status < 300) return {};
    const bool answered = status >= 300;
    // curl_easy_strerror gives fixed phrases. Its more detailed error buffer would name the host.
    Delivery delivery{answered ? "the server answered " + std::to_string(status) : lower(curl_easy_strerror(result))};
    delivery.refused = status == 400 || status == 413 || status == 422;
    const Millis asked = std::chrono::seconds{std::clamp<curl_off_t>(asked_seconds, 0, 86'400)};
    const bool may_pass = !answered || status == 408 || status == 429 || status >= 500;
    if (!may_pass) return delivery;
    if (attempt == target.retries || asked > k_longest_pause) {
      delivery.retry_after = asked;
      return delivery;
    }
    std::this_thread::sleep_for(std::max(asked, k_first_pause * (1 << attempt)));
  }
}

}  // namespace tidemark
