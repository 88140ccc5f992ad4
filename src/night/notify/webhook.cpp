#include "night/notify/webhook.hpp"

#include <algorithm>
#include <thread>

#include "data/storage/http.hpp"

namespace tidemark {
namespace {

constexpr Millis k_first_pause{250};
constexpr Millis k_longest_pause = std::chrono::seconds{30};

}  // namespace

Receipt post(const Target& target, const std::string& body, const std::string& idempotency_key) {
  HttpRequest request{"POST", target.url, target.headers, body, target.timeout};
  request.headers.insert(request.headers.end(),
                         {"Content-Type: application/json", "Idempotency-Key: " + idempotency_key});
  HttpClient client;
  for (std::size_t attempt = 0;; ++attempt) {
    const HttpReply reply = client.send(request);
    const long status = reply.status;
    // An answer of 2xx counts even if its body then stalls: to send again would be to send twice.
    if (status >= 200 && status < 300) return {};
    const bool answered = status >= 300;
    Receipt receipt{answered ? "the server answered " + std::to_string(status) : reply.failure};
    receipt.refused = status == 400 || status == 413 || status == 422;
    const Millis asked = reply.retry_after;
    const bool may_pass = !answered || status == 408 || status == 429 || status >= 500;
    if (!may_pass) return receipt;
    if (attempt == target.retries || asked > k_longest_pause) {
      receipt.retry_after = asked;
      return receipt;
    }
    std::this_thread::sleep_for(std::max(asked, k_first_pause * (1 << attempt)));
  }
}

}  // namespace tidemark
