#pragma once

#include <optional>

#include "base/setting.hpp"
#include "front/app/verify.hpp"

namespace tidemark {

/// What makes a run stop its job, short of an error. An acknowledged failure never does.
struct FailOn {
  std::optional<Status> least = Status::fail;  ///< Nothing for never.
  bool only_new = false;                       ///< Only in the first period of its incident.

  /// Throws UsageError.
  [[nodiscard]] static FailOn parse(const Setting& setting);
  /// As `parse` reads it.
  [[nodiscard]] std::string word() const;
  [[nodiscard]] bool stops(const Verification& verification) const;
};

}  // namespace tidemark
