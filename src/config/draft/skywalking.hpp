#pragma once

#include "config/draft/suite_draft.hpp"

namespace tidemark {

/// Turns SkyWalking's alarm-settings.yml into a suite of window rules. `version` is SkyWalking's major version, whose
/// defaults and way of counting the suite keeps. Throws UsageError.
[[nodiscard]] SuiteDraft convert_skywalking(const std::string& path, int version);

}  // namespace tidemark
