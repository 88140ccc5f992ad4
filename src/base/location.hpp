#pragma once

#include <string>

#include "base/text.hpp"

namespace tidemark {

// A location is the path of a file or the URL of a database, of objects or of a file on the web.

/// Also for what is meant as one, such as postgres:/host or "dbname=x password=y", which must not become a file.
[[nodiscard]] bool is_url(std::string_view location);
/// s3://, or s3a:// as Hadoop writes it.
[[nodiscard]] bool is_object_url(std::string_view location);
/// http:// or https://.
[[nodiscard]] bool is_web_url(std::string_view location);
[[nodiscard]] inline bool is_remote_file(std::string_view location) {
  return is_object_url(location) || is_web_url(location);
}
/// With a second @, or a / or ? before it, a part of the password would pass for the host.
[[nodiscard]] bool has_stray_at(std::string_view url);
/// For any output: a URL loses its password and parameters, and a path stays as it is.
[[nodiscard]] std::string without_secrets(const std::string& location);

}  // namespace tidemark
