#include "data/storage/patience.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace tidemark {
namespace {

constexpr Millis k_first_wait{200};
constexpr Millis k_longest_wait{20'000};

bool may_pass(const HttpReply& reply) {
  if (reply.untrusted || reply.declined) return false;
  return !reply.failure.empty() || reply.status == 408 || reply.status == 429 ||
         (reply.status >= 500 && reply.status != 501);
}

}  // namespace

HttpReply with_patience(int attempts, const std::function<HttpReply()>& attempt) {
  for (Millis wait = k_first_wait;; wait *= 2) {
    HttpReply reply = attempt();
    if (--attempts <= 0 || !may_pass(reply)) return reply;
    std::this_thread::sleep_for(std::min(std::max(wait, reply.retry_after), k_longest_wait));
  }
}

Error failed_exchange(const HttpReply& reply, const std::string& name, const std::string& certificates) {
  if (reply.untrusted)
    return {{name},
            "the server's certificate cannot be verified: " + reply.failure,
            "if an authority of your own signed it, name that one's certificate in " + certificates};
  if (!reply.failure.empty())
    return {{name}, "cannot fetch it: " + reply.failure, "check the server's address, and run again"};
  return {{name},
          fmt::format("cannot fetch it: the server answered {}", reply.status),
          may_pass(reply) ? "it did so at each attempt; run again later" : "check the URL, and who may read it"};
}

}  // namespace tidemark
