#include "data/engine/object_reader.hpp"

#include <duckdb.h>

#include <duckdb.hpp>
#include <utility>

#include "base/address.hpp"

namespace tidemark {
namespace {

struct ObjectHandle final : duckdb::FileHandle {
  ObjectHandle(duckdb::FileSystem& system, const std::string& url, duckdb::FileOpenFlags how, std::size_t bytes)
      : FileHandle{system, url, how}, size{bytes} {}
  void Close() override {}

  std::size_t size;
  std::size_t position = 0;
};

ObjectHandle& object_of(duckdb::FileHandle& handle) { return static_cast<ObjectHandle&>(handle); }

}  // namespace

class ObjectReader::FileSystem final : public duckdb::FileSystem {
 public:
  explicit FileSystem(ObjectReader& reader) : reader_{reader} {}

  [[nodiscard]] std::string GetName() const override { return "S3"; }
  bool CanHandleFile(const std::string& path) override { return is_object_url(path); }
  bool CanSeek() override { return true; }
  bool OnDiskFile(duckdb::FileHandle& /*handle*/) override { return false; }
  std::string PathSeparator(const std::string& /*path*/) override { return "/"; }

  /// Patterns are expanded before DuckDB sees them.
  duckdb::vector<duckdb::OpenFileInfo> Glob(const std::string& path, duckdb::FileOpener* /*opener*/) override {
    return {duckdb::OpenFileInfo{unescape_glob(path)}};
  }

  duckdb::unique_ptr<duckdb::FileHandle> OpenFile(const std::string& path, duckdb::FileOpenFlags flags,
                                                  duckdb::optional_ptr<duckdb::FileOpener> /*opener*/) override {
    if (flags.OpenForWriting()) throw duckdb::IOException{"nothing is written to S3"};
    std::size_t size = 0;
    noting_failure([&] { size = reader_.storage_.size_of(path); });
    return duckdb::make_uniq<ObjectHandle>(*this, path, flags, size);
  }

  void Read(duckdb::FileHandle& handle, void* buffer, std::int64_t count, idx_t offset) override {
    noting_failure([&] {
      reader_.storage_.read(handle.path, offset, {static_cast<char*>(buffer), static_cast<std::size_t>(count)});
    });
  }

  std::int64_t Read(duckdb::FileHandle& handle, void* buffer, std::int64_t most) override {
    ObjectHandle& object = object_of(handle);
    const std::int64_t count = std::min(most, static_cast<std::int64_t>(object.size - object.position));
    Read(handle, buffer, count, object.position);
    object.position += static_cast<std::size_t>(count);
    return count;
  }

  void Seek(duckdb::FileHandle& handle, idx_t offset) override {
    object_of(handle).position = std::min<std::size_t>(offset, object_of(handle).size);
  }
  idx_t SeekPosition(duckdb::FileHandle& handle) override { return object_of(handle).position; }
  std::int64_t GetFileSize(duckdb::FileHandle& handle) override {
    return static_cast<std::int64_t>(object_of(handle).size);
  }
  /// Only a cache would need it, and the storage holds each object to one version.
  duckdb::timestamp_t GetLastModifiedTime(duckdb::FileHandle& /*handle*/) override { return duckdb::timestamp_t{0}; }

 private:
  void noting_failure(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error&) {
      const std::lock_guard lock{reader_.mutex_};
      if (!reader_.failure_) reader_.failure_ = std::current_exception();
      throw duckdb::IOException{"an object cannot be read"};
    }
  }

  ObjectReader& reader_;
};

ObjectReader::ObjectReader(_duckdb_connection* connection, std::optional<Millis> timeout) : storage_{timeout} {
  if (std::string_view{duckdb_library_version()} != TIDEMARK_DUCKDB_VERSION)
    throw Error{{},
                std::string{"reading from S3 needs DuckDB " TIDEMARK_DUCKDB_VERSION ", and this is "} +
                    duckdb_library_version(),
                "build Tidemark with the DuckDB that scripts/setup fetches"};
  reinterpret_cast<duckdb::Connection*>(connection)
      ->context->db->GetFileSystem()
      .RegisterSubSystem(duckdb::make_uniq<FileSystem>(*this));
}

void ObjectReader::rethrow_failure() {
  const std::lock_guard lock{mutex_};
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace tidemark
