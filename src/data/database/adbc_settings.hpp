#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/setting.hpp"
#include "data/database/adbc_vendors.hpp"

namespace tidemark {

/// What the user has said of an ADBC connection.
struct AdbcSettings {
  const AdbcVendor* vendor = nullptr;
  std::string library{};  ///< A path, or a name that the system's loader finds.
  std::vector<std::pair<std::string, std::string>> options{};

  /// Reads `adbc` and `dialect` of a mapping. Throws UsageError.
  [[nodiscard]] static AdbcSettings parse(const Setting& source);
  /// Reads a file that has only those two keys. Throws UsageError.
  [[nodiscard]] static AdbcSettings load(const std::string& path);

  /// A driver's complaint may repeat what it was given.
  [[nodiscard]] std::string without_secrets(std::string complaint) const;
};

}  // namespace tidemark
