#include "tidemark/verify.hpp"

#include "base/time.hpp"
#include "front/app/verify.hpp"

namespace tidemark {

VerifyResult verify(const std::vector<std::string>& paths, const VerifyOptions& options) {
  Verification verification = verify_suites(paths, options, clock_now(), {});
  return {.status = verification.status,
          .time = verification.time,
          .timezone = verification.overview.zone.name(),
          .checks = {verification.checks.begin(), verification.checks.end()},
          .notices = std::move(verification.notices),
          .errors = std::move(verification.errors),
          .repository_created = verification.repository_created};
}

}  // namespace tidemark
