#include "core/location.hpp"

namespace tidemark {

bool is_url(std::string_view location) {
  const std::string text = lower(location);
  return contains(text, "://") || contains(text, "password=") || contains(text, "dbname=") ||
         (contains(text, "host=") && contains(text, " port=")) ||
         (contains(text, ":") &&
          is_one_of(split(text, ':')[0], {"postgres", "postgresql", "mysql", "mariadb", "trino", "jdbc"}));
}

bool has_stray_at(std::string_view url) {
  const std::string_view rest = url.substr(url.find("://") + 3);
  return contains(rest, "@") && rest.find_first_of("@/?#") != rest.rfind('@');
}

std::string without_secrets(const std::string& location) {
  if (!is_url(location)) return location;
  if (!contains(location, "://") || location.find('=') < location.find("://")) return "the connection string";
  std::string shown = location.substr(0, location.find("://") + 3);
  if (has_stray_at(location)) return shown;
  std::string_view rest = std::string_view{location}.substr(shown.size());
  if (contains(rest, "@")) shown.append(rest.substr(0, rest.find_first_of(":@"))).append("@");
  rest.remove_prefix(rest.find('@') + 1);
  return shown.append(rest.substr(0, rest.find_first_of("?#;&")));
}

}  // namespace tidemark
