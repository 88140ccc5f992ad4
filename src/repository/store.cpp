#include "repository/store.hpp"

#include <filesystem>
#include <fstream>

#include "core/files.hpp"
#include "repository/json_store.hpp"
#include "repository/memory_store.hpp"
#include "repository/sqlite_store.hpp"

namespace tidemark {

bool is_file_store(const std::string& location) { return location != "memory:" && !contains(location, "://"); }

bool store_exists(const std::string& location) { return is_file_store(location) && file_exists(location); }

bool looks_like_store(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string head(256, '\0');
  std::ifstream{path, std::ios::binary}.read(head.data(), static_cast<std::streamsize>(head.size()));
  return head.starts_with("SQLite format 3") || (trim(head).starts_with('[') && contains(head, "\"resultKey\""));
}

std::unique_ptr<Store> open_store(const std::string& location, Access access) {
  if (location == "memory:") return std::make_unique<MemoryStore>();
  if (location.empty() || !is_file_store(location)) {
    // The location is not repeated, since a URL may hold a password.
    throw UsageError{
        {}, "a repository must be a file or memory:", "name a SQLite file such as history.db, or a JSON file"};
  }
  if (access == Access::read && !store_exists(location)) {
    throw Error{
        {location}, "there is no repository here", "name one with --repo or --suite; verify and record create one"};
  }
  return lower(location).ends_with(".json") ? open_json_store(location) : open_sqlite_store(location, access);
}

}  // namespace tidemark
