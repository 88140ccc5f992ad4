#include "base/location.hpp"

#include <algorithm>

namespace tidemark {

namespace {

/// libpq's `host=db dbname=shop`, but not a folder of partitions such as lake/dbname=shop/part.csv.
bool is_keyword_string(const std::string& text) {
  if (contains(" " + text, " password=") || contains(text, ";password=")) return true;
  const auto names_database = [](const std::string& word) { return contains(word, "dbname=") && !contains(word, "/"); };
  return std::ranges::any_of(split(text, ' '), names_database) || (contains(text, "host=") && contains(text, " port="));
}

bool has_database_scheme(const std::string& text) {
  return contains(text, ":") &&
         is_one_of(split(text, ':')[0], {"postgres", "postgresql", "mysql", "mariadb", "trino", "jdbc"});
}

}  // namespace

bool is_url(std::string_view location) {
  const std::string text = lower(location);
  return contains(text, "://") || is_keyword_string(text) || has_database_scheme(text);
}

bool is_object_url(std::string_view location) {
  return location.starts_with("s3://") || location.starts_with("s3a://");
}

bool is_web_url(std::string_view location) {
  const std::string start = lower(location.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

bool has_stray_at(std::string_view url) {
  const std::string_view rest = url.substr(url.find("://") + 3);
  return contains(rest, "@") && rest.find_first_of("@/?#") != rest.rfind('@');
}

std::string without_secrets(const std::string& location) {
  if (!is_url(location)) return location;
  // A key may hold any character. Only before the bucket could a secret stand.
  if (is_object_url(location) && split(location, '/')[2].find_first_of(":@") == std::string::npos) return location;
  if (!contains(location, "://") || location.find('=') < location.find("://")) return "the connection string";
  std::string shown = location.substr(0, location.find("://") + 3);
  if (has_stray_at(location)) return shown;
  std::string_view rest = std::string_view{location}.substr(shown.size());
  if (contains(rest, "@")) shown.append(rest.substr(0, rest.find_first_of(":@"))).append("@");
  rest.remove_prefix(rest.find('@') + 1);
  return shown.append(rest.substr(0, rest.find_first_of("?#;&")));
}

}  // namespace tidemark
