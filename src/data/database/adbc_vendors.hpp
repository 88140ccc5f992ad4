#pragma once

#include <span>

#include "data/database/driver.hpp"

namespace tidemark {

/// A database that is reached through the user's own ADBC driver.
struct AdbcVendor {
  const char* key;   ///< As `dialect` has it.
  const char* clue;  ///< What the names of its drivers have in them.
  Driver driver;
  Names opening{};  ///< Formats of the zone's name as a text, for the start of a session.
  /// With it, that is the start of each statement, and this ends it. A pooler may then share the connection.
  const char* closing = nullptr;
};

[[nodiscard]] std::span<const AdbcVendor> adbc_vendors();

}  // namespace tidemark
