#pragma once

#include <compare>
#include <string>

namespace tidemark {

/// What a check's verdicts, alarms and cursors are stored under. Unlike its name, it survives an edited threshold.
struct CheckId {
  std::string suite{};
  std::string key{};

  auto operator<=>(const CheckId&) const = default;
};

}  // namespace tidemark
