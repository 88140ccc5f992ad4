#pragma once

#include <string>

#include "core/text.hpp"

namespace tidemark {

// A location is the path of a file or the URL of a database.

[[nodiscard]] inline bool is_url(std::string_view location) { return contains(location, "://"); }
/// With a second @, or a / or ? before it, a part of the password would pass for the host.
[[nodiscard]] bool has_stray_at(std::string_view url);
/// For any output: a URL loses its password and parameters, and a path stays as it is.
[[nodiscard]] std::string without_secrets(const std::string& location);

}  // namespace tidemark
