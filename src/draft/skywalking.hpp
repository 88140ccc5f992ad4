#pragma once

#include <string>

#include "core/text.hpp"

namespace tidemark {

struct Conversion {
  std::string suite;  ///< Its text.
  Names left_out;     ///< What could not be carried over.
};

/// Turns SkyWalking's alarm-settings.yml into a suite of window rules. `version` is SkyWalking's major version, whose
/// defaults and way of counting the suite keeps. Throws UsageError.
[[nodiscard]] Conversion convert_skywalking(const std::string& path, int version);

}  // namespace tidemark
