#pragma once

#include <map>
#include <mutex>
#include <set>

#include "data/storage/s3_client.hpp"
#include "data/storage/storage.hpp"

namespace tidemark {

/// S3 as folders and files. It remembers what it has seen, and holds each object to the version that it saw first, so
/// all that is read of one is of one content. Any thread may use it.
class ObjectStorage final : public Storage {
 public:
  /// Throws Error if AWS's settings are unsound.
  explicit ObjectStorage(std::optional<Millis> timeout);

  [[nodiscard]] std::vector<FolderEntry> entries(const std::string& folder) override;
  [[nodiscard]] bool is_folder(const std::string& path) override;
  [[nodiscard]] std::optional<FileFacts> find(const std::string& path) override;
  [[nodiscard]] Names fetch(const Names& paths, ScratchFolder& scratch) override;
  void expect_walk(const std::string& folder) override;
  void expect_reads(const Names& paths) override;

  /// Throws Error if there is no such object.
  [[nodiscard]] std::size_t size_of(const std::string& path) { return version_of(path).size; }
  /// Fills `bytes`. Throws Error if the object has changed.
  void read(const std::string& path, std::size_t offset, std::span<char> bytes);

 private:
  struct Object {
    std::optional<ObjectVersion> version{};  ///< Nothing if it is known to be absent.
    std::string tail{};                      ///< Each statement reads a Parquet file's footer again.
  };

  void list(const std::string& folder, S3Client::Depth depth);
  void add_entries(const std::string& folder, std::string_view below);
  [[nodiscard]] bool is_listed(const std::string& folder) const;
  void look_at(const std::string& path);
  void keep_tail(Object& object, std::string_view bytes);
  [[nodiscard]] std::optional<ObjectVersion> find_version(const std::string& path);
  [[nodiscard]] ObjectVersion version_of(const std::string& path);

  S3Client client_;
  std::mutex mutex_;
  std::map<std::string, Object> objects_;
  // Folders end in a slash here.
  std::map<std::string, std::set<std::pair<std::string, bool>>> folders_;
  std::set<std::string> trees_;  // Those of which all that lies below is known.
  std::size_t tail_bytes_ = 0;
};

}  // namespace tidemark
