#pragma once

#include <map>
#include <string>

#include "base/location.hpp"
#include "data/database/database.hpp"

namespace tidemark {

/// SQLite for a path. Throws UsageError for an unknown scheme, and for a URL in which the password could be misread.
[[nodiscard]] Vendor vendor_of(const std::string& location, const Location& where = {});

/// With each part decoded.
struct Url {
  std::string user{};
  std::string password{};
  std::string host{};
  unsigned port = 0;
  Names path{};
  std::map<std::string, std::string> parameters{};

  /// Throws UsageError, also for a parameter that is not `known`.
  static Url parse(const std::string& text, const Names& known);
  /// The parameter as true or false, if it is given.
  [[nodiscard]] std::optional<bool> flag(const std::string& name) const;
  /// Empty if it is not given.
  [[nodiscard]] std::string parameter(const std::string& name) const;
};

}  // namespace tidemark
