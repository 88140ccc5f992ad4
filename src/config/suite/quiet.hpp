#pragma once

#include "base/setting.hpp"

namespace tidemark {

/// A planned time in which failures and errors are shown, but set no exit code, send nothing and teach nothing.
struct QuietWindow {
  TimeRange range{};
  Names tables{};  ///< Names or globs. None for all.
  std::string note{};

  /// Throws UsageError.
  [[nodiscard]] static QuietWindow parse(const Setting& setting, const Zone& zone);
  [[nodiscard]] bool is_for(const std::string& table) const;
};

}  // namespace tidemark
