#pragma once

#include <string>

#include "config/suite/target.hpp"

namespace tidemark {

struct Receipt {
  std::string failure{};  ///< Empty on success. It never has the URL, a header or the server's own words in it.
  bool refused = false;   ///< The server objects to this body, so that others may still get through.
  Millis retry_after{0};  ///< The server asked for a longer pause than a run waits.
};

/// POSTs a JSON body. Retries what may pass: time-outs, lost connections, 408, 429 and 5xx. Follows no redirects.
[[nodiscard]] Receipt post(const Target& target, const std::string& body, const std::string& idempotency_key);

}  // namespace tidemark
