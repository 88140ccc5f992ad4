#pragma once

#include "front/app/accept.hpp"
#include "front/app/incidents.hpp"
#include "front/app/mark.hpp"

namespace tidemark {

// The command that has these options, quoted for a shell and without secrets.

[[nodiscard]] std::string command_line(const MarkOptions& options);
[[nodiscard]] std::string command_line(const AckOptions& options);
[[nodiscard]] std::string command_line(const AcceptOptions& options);

}  // namespace tidemark
