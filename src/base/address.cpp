#include "base/address.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <filesystem>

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

Address::Kind kind_of_address(const std::string& written) {
  using Kind = Address::Kind;
  const std::string text = lower(written);
  if (written == "-") return Kind::input;
  if (written == "memory:") return Kind::memory;
  if (is_object_url(written)) return Kind::object;
  if (text.starts_with("http://") || text.starts_with("https://")) return Kind::web;
  return contains(text, "://") || is_keyword_string(text) || has_database_scheme(text) ? Kind::server : Kind::path;
}

}  // namespace

bool is_object_url(std::string_view path) { return path.starts_with("s3://") || path.starts_with("s3a://"); }

Address::Address(const std::string& text, const std::string& folder)
    : kind_{kind_of_address(text)},
      text_{is(Kind::path) && !text.empty() ? (std::filesystem::path{folder} / text).string() : text} {}

std::string Address::identity() const { return is(Kind::path) ? canonical_path(text_) : text_; }

std::string Address::scheme() const {
  return contains(text_, "://") && is_url() ? text_.substr(0, text_.find("://")) : "";
}

bool Address::has_stray_at() const {
  const std::string_view rest = std::string_view{text_}.substr(text_.find("://") + 3);
  return contains(rest, "@") && rest.find_first_of("@/?#") != rest.rfind('@');
}

std::string Address::shown() const {
  const std::string& location = text_;
  if (!is_url()) return location;
  // A key may hold any character. Only before the bucket could a secret stand.
  if (is(Kind::object) && split(location, '/')[2].find_first_of(":@") == std::string::npos) return location;
  if (!contains(location, "://") || location.find('=') < location.find("://")) return "the connection string";
  std::string shown = location.substr(0, location.find("://") + 3);
  if (has_stray_at()) return shown;
  std::string_view rest = std::string_view{location}.substr(shown.size());
  if (contains(rest, "@")) shown.append(rest.substr(0, rest.find_first_of(":@"))).append("@");
  rest.remove_prefix(rest.find('@') + 1);
  return shown.append(rest.substr(0, rest.find_first_of("?#;&")));
}

}  // namespace tidemark
