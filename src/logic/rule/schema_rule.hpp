#pragma once

#include <span>
#include <string>

#include "base/setting.hpp"

namespace tidemark {

// Before the type that a JSON key's strings read as. A quoted number is text that happens to be all digits tonight.
constexpr std::string_view k_quoted_prefix = "quoted ";
constexpr std::string_view k_partly_quoted_prefix = "partly quoted ";
/// Of a JSON key whose own keys are in the schema too, as user.mail.
constexpr std::string_view k_object_type = "object";

/// Fails when columns were added, removed or retyped since the run before.
struct SchemaRule {
  Names allowed{};  ///< Of "added", "removed" and "retyped".

  /// Reads `true`, or a mapping with `allow`. Throws UsageError.
  [[nodiscard]] static SchemaRule parse(const Setting& setting);

  struct Changes {
    std::string text;   ///< Empty if there are none.
    Names forbidden{};  ///< The columns whose change is not allowed.
  };
  /// Each schema maps names to types. A null type is unknown, so the last known one in `earlier` stands in for it.
  /// A coarse schema tells neither JSON's nested keys, nor its strings from its numbers.
  [[nodiscard]] Changes compare(std::span<const Node> earlier, const Node& schema, bool is_last_coarse = false) const;
};

}  // namespace tidemark
