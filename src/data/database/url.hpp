#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/address.hpp"
#include "base/text.hpp"

namespace tidemark {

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
