#pragma once

#include "logic/model/reason.hpp"
#include "tidemark/series.hpp"

namespace tidemark {

/// Format 1 stored no reasons, but worded some of them in fixed phrases. This is the only code that reads a message.
[[nodiscard]] Reason reason_in_format_1(Status status, std::string_view message);

}  // namespace tidemark
