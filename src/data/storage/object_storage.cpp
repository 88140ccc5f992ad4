#include "data/storage/object_storage.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>

namespace tidemark {
namespace {

constexpr std::size_t k_first_tail_bytes = 16 << 10;
constexpr std::size_t k_most_kept_bytes = 96 << 20;
constexpr std::size_t k_bytes_after_footer = 8;
constexpr std::size_t k_piece_bytes = 4 << 20;
constexpr std::size_t k_requests_at_once = 8;

std::string with_slash(const std::string& folder) { return folder.ends_with('/') ? folder : folder + "/"; }

/// A request mostly waits, so more run at once than there are cores. The first failure ends them.
void at_once(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_turns = [&] {
    try {
      for (std::size_t turn = next++; turn < count; turn = next++) work(turn);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(count, k_requests_at_once))
    helpers.push_back(std::async(std::launch::async, take_turns));
  take_turns();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace

ObjectStorage::ObjectStorage(std::optional<Millis> timeout) : client_{AwsSettings::load(), timeout} {}

bool ObjectStorage::is_listed(const std::string& folder) const {
  for (std::size_t slash = folder.find('/'); slash != std::string::npos; slash = folder.find('/', slash + 1)) {
    if (trees_.contains(folder.substr(0, slash + 1))) return true;
  }
  return false;
}

/// Notes each step of a key below the folder.
void ObjectStorage::add_entries(const std::string& folder, std::string_view below) {
  std::string place = folder;
  while (!below.empty()) {
    const std::size_t slash = below.find('/');
    folders_[place].emplace(below.substr(0, slash), slash != std::string_view::npos);
    if (slash == std::string_view::npos) return;
    place += below.substr(0, slash + 1);
    below.remove_prefix(slash + 1);
  }
}

void ObjectStorage::list(const std::string& folder, S3Client::Depth depth) {
  const ObjectName prefix = ObjectName::parse(folder);
  ListingPage whole;  // One that breaks off leaves no trace.
  client_.list(prefix, depth, [&](const ListingPage& page) {
    whole.objects.insert(whole.objects.end(), page.objects.begin(), page.objects.end());
    whole.prefixes.insert(whole.prefixes.end(), page.prefixes.begin(), page.prefixes.end());
  });
  const std::lock_guard lock{mutex_};
  folders_.try_emplace(folder);
  if (depth == S3Client::Depth::all) trees_.insert(folder);
  for (const std::string& key : whole.prefixes) {
    if (key.starts_with(prefix.key)) add_entries(folder, key.substr(prefix.key.size()));
  }
  for (const auto& [key, version] : whole.objects) {
    if (!key.starts_with(prefix.key) || key.ends_with("_$folder$")) continue;  // Hadoop's mark of a folder.
    const std::string below = key.substr(prefix.key.size());
    add_entries(folder, below);
    if (Object& object = objects_[folder + below]; !object.version) object.version = version;
  }
}

void ObjectStorage::expect_walk(const std::string& folder) {
  if (const std::lock_guard lock{mutex_}; is_listed(with_slash(folder))) return;
  list(with_slash(folder), S3Client::Depth::all);
}

std::vector<FolderEntry> ObjectStorage::entries(const std::string& folder) {
  const std::string place = with_slash(folder);
  std::unique_lock lock{mutex_};
  if (!folders_.contains(place) && !is_listed(place)) {
    lock.unlock();
    list(place, S3Client::Depth::children);
    lock.lock();
  }
  std::vector<FolderEntry> found;
  for (const auto& [name, is_folder] : folders_[place]) found.push_back({name, is_folder});
  return found;
}

bool ObjectStorage::is_folder(const std::string& path) {
  std::optional<ObjectVersion> object;
  try {
    object = find_version(path);
  } catch (const Forbidden&) {
    // A key may be allowed only what lies below it.
  }
  // Some writers mark a folder with an empty object of its name.
  if (object && object->size > 0) return false;
  try {
    return ObjectName::parse(path).key.empty() || !entries(path).empty();
  } catch (const Forbidden&) {
    if (object) return false;
    throw;
  }
}

void ObjectStorage::keep_tail(Object& object, std::string_view bytes) {
  if (bytes.size() <= object.tail.size() || tail_bytes_ + bytes.size() > k_most_kept_bytes) return;
  tail_bytes_ += bytes.size() - object.tail.size();
  object.tail = bytes;
}

/// One request tells whether it is there and in which version, and gives all of a small object.
void ObjectStorage::look_at(const std::string& path) {
  std::unique_lock lock{mutex_};
  const auto known = objects_.find(path);
  const bool is_small =
      known != objects_.end() && known->second.version && known->second.version->size <= k_first_tail_bytes;
  lock.unlock();
  const std::optional<ObjectTail> tail = client_.read_tail(ObjectName::parse(path), k_first_tail_bytes, is_small);
  lock.lock();
  Object& object = objects_[path];
  if (object.version && (!tail || !object.version->is_same(tail->version))) throw object_changed(path);
  if (!tail) return;
  if (!object.version) object.version = tail->version;
  keep_tail(object, tail->bytes);
}

std::optional<ObjectVersion> ObjectStorage::find_version(const std::string& path) {
  if (path.ends_with('/') || ObjectName::parse(path).key.empty()) return std::nullopt;
  std::unique_lock lock{mutex_};
  if (!objects_.contains(path) && !is_listed(path)) {
    lock.unlock();
    look_at(path);
    lock.lock();
  }
  return objects_[path].version;
}

ObjectVersion ObjectStorage::version_of(const std::string& path) {
  const std::optional<ObjectVersion> version = find_version(path);
  if (!version) throw NothingThere{{path}, "there is no such object, and none below it", "check the path"};
  return *version;
}

std::optional<FileFacts> ObjectStorage::find(const std::string& path) {
  const std::optional<ObjectVersion> version = find_version(path);
  if (!version) return std::nullopt;
  return FileFacts{version->size, fmt::format("{} {} {}", version->size, version->modified_seconds, version->etag)};
}

void ObjectStorage::expect_reads(const Names& paths) {
  at_once(paths.size(), [&](std::size_t turn) {
    if (const std::lock_guard lock{mutex_}; objects_.contains(paths[turn])) {
      const Object& known = objects_.at(paths[turn]);
      const bool has_room = tail_bytes_ + k_first_tail_bytes <= k_most_kept_bytes;
      if (!known.version || known.version->size == 0 || !known.tail.empty() || !has_room) return;
    }
    look_at(paths[turn]);
  });
}

void ObjectStorage::read(const std::string& path, std::size_t offset, std::span<char> bytes) {
  const ObjectVersion version = version_of(path);
  if (offset > version.size || bytes.size() > version.size - offset)
    throw Error{{path}, "a part of it is said to lie beyond its end", "it may be damaged or cut short"};
  std::unique_lock lock{mutex_};
  Object& object = objects_.at(path);
  const std::size_t tail_start = version.size - object.tail.size();
  const std::size_t unknown = std::min(bytes.size(), tail_start - std::min(offset, tail_start));
  if (unknown < bytes.size()) object.tail.copy(&bytes[unknown], bytes.size() - unknown, offset + unknown - tail_start);
  lock.unlock();
  client_.read(ObjectName::parse(path), version, offset, bytes.first(unknown));
  lock.lock();
  const std::size_t after = version.size - offset - bytes.size();
  if (unknown > 0 && after <= std::min(k_bytes_after_footer, object.tail.size()) && bytes.size() < k_piece_bytes / 2 &&
      offset > 0)
    keep_tail(object, std::string{bytes.data(), bytes.size()} + object.tail.substr(object.tail.size() - after));
}

Names ObjectStorage::fetch(const Names& paths, ScratchFolder& scratch) {
  struct Piece {
    std::size_t file;
    std::size_t offset;
    std::size_t size;
  };
  at_once(paths.size(), [&](std::size_t turn) { (void)version_of(paths[turn]); });
  Names copies;
  std::vector<Piece> pieces;
  for (const std::string& path : paths) {
    const std::size_t size = size_of(path);
    for (std::size_t offset = 0; offset == 0 || offset < size; offset += k_piece_bytes)
      pieces.push_back({copies.size(), offset, std::min(k_piece_bytes, size - offset)});
    copies.push_back(scratch.new_file_name());
  }
  at_once(pieces.size(), [&](std::size_t turn) {
    const auto [file, offset, size] = pieces[turn];
    std::string bytes(size, '\0');
    read(paths[file], offset, bytes);
    const Descriptor copy{::open(copies[file].c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)};
    if (::lseek(copy.number(), static_cast<off_t>(offset), SEEK_SET) < 0) throw_system_error(copies[file], "write");
    write_all(copy, bytes, copies[file]);
  });
  return copies;
}

}  // namespace tidemark
