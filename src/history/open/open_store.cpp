#include "history/open/open_store.hpp"

#include <filesystem>

#include "base/address.hpp"
#include "base/files.hpp"
#include "data/database/database.hpp"
#include "data/database/drivers.hpp"
#include "history/deequ/json_store.hpp"
#include "history/legacy/upgrade.hpp"
#include "history/open/object_store.hpp"
#include "history/sql/sql_store.hpp"
#include "history/store/memory_store.hpp"

namespace tidemark {
namespace {

const Address& require_postgres(const Address& address) {
  if (!address.text().starts_with("postgres") || &driver_of(address) != &postgres_driver()) {
    throw UsageError{{},
                     "a repository must be a file, memory:, or an s3:// or postgresql:// URL",
                     "name a SQLite file such as history.db, for example"};
  }
  return address;
}

Error no_repository(const std::string& location) {
  return {{without_secrets(location)},
          "there is no repository here",
          "name one with --repo or --suite; verify and record create one"};
}

/// An empty JSON file is damaged, and refused as such.
bool is_emptied(const std::string& path) {
  std::error_code ignored;
  return !lower(path).ends_with(".json") && std::filesystem::file_size(path, ignored) == 0;
}

/// A file whose first writer has yet to commit. It reads as empty, and must not take writes that would go nowhere.
class EmptyStore final : public MemoryStore {
 public:
  explicit EmptyStore(std::string location) : location_{std::move(location)} {}
  void begin(Access access) override {
    if (access == Access::write) throw no_repository(location_);
  }

  Names find_damage() override { return {k_never_written}; }

 private:
  std::string location_;
};

/// Null if there is none.
std::unique_ptr<Store> open_current_sql_store(const Address& address, Access access) {
  std::unique_ptr<Store> store = open_sql_store(address, access);
  return store && store->found_format() < k_format_version ? upgrading(std::move(store)) : std::move(store);
}

/// Null if there is none.
std::unique_ptr<Store> open_remote_store(const Address& address, Access access) {
  if (!address.is(Address::Kind::object)) return open_current_sql_store(require_postgres(address), access);
  return open_object_store(address, access,
                           [](const Address& copy) { return open_current_sql_store(copy, Access::write); });
}

}  // namespace

std::unique_ptr<Store> open_if_there(const Address& address) {
  if (address.is_url()) return open_remote_store(address, Access::read);
  const bool is_there =
      !address.is(Address::Kind::memory) && file_exists(address.text()) && !is_emptied(address.text());
  return is_there ? open_store(address, Access::read) : nullptr;
}

bool looks_like_store(const std::string& path) {
  const std::string head = file_head(path, 256);
  return is_sqlite_file(path) || (trim(head).starts_with('[') && contains(head, "\"resultKey\""));
}

std::unique_ptr<Store> open_store(const Address& address, Access access) {
  const std::string& location = address.text();
  if (address.is(Address::Kind::memory)) return std::make_unique<MemoryStore>();
  if (address.empty() || address.is_url()) {
    auto store = open_remote_store(address, access);
    return store ? std::move(store) : throw no_repository(location);
  }
  if (access == Access::read && !file_exists(location)) throw no_repository(location);
  if (lower(location).ends_with(".json")) return open_json_store(location);
  auto store = open_current_sql_store(address, access);
  return store ? std::move(store) : std::make_unique<EmptyStore>(location);
}

}  // namespace tidemark
