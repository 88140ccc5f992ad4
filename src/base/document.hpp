#pragma once

#include "base/mistakes.hpp"
#include "base/node.hpp"

namespace tidemark {

/// The bytes of a suite, a pattern or a template. Throws UsageError.
[[nodiscard]] std::string read_written_file(const std::string& path, std::size_t limit_mb = 4);
/// Reads a YAML or JSON file that the user wrote. Throws UsageError.
[[nodiscard]] Node read_document(const std::string& path);
/// Puts environment variables into its texts. One that is not set is a mistake.
[[nodiscard]] Node expand_variables(const Node& node, const std::string& file, Mistakes& mistakes);

}  // namespace tidemark
