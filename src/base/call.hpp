#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/setting.hpp"

namespace tidemark {

/// The short form of metrics and strategies: `name` or `name(a, b, key=value)`.
struct Call {
  struct Argument {
    std::string key;  ///< Empty without `key=`.
    Node value;       ///< Text, a list for `[a, b]`, or null for a bare `null` after a key.
    std::string raw;  ///< The whole argument as written.
  };
  std::string name;
  std::vector<Argument> arguments;
};

/// Nothing if the text has another shape, or its quotes or brackets do not close.
[[nodiscard]] std::optional<Call> parse_call(std::string_view text);

/// `name(key=value)` as `{type: name, key: value}`. Throws UsageError for any other shape.
[[nodiscard]] Node call_as_mapping(const Setting& setting);

/// In double quotes, with those inside doubled. Backslashes stay as they are, so that patterns remain legible.
[[nodiscard]] std::string quote_argument(std::string_view text);
/// Quoted only where it would not read back as itself.
[[nodiscard]] std::string plain_argument(std::string_view text);

}  // namespace tidemark
