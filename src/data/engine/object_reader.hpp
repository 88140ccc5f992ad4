#pragma once

#include <exception>
#include <mutex>

#include "data/storage/object_storage.hpp"

struct _duckdb_connection;

namespace tidemark {

/// Lets DuckDB read the parts of S3's objects that a statement needs. Its C API has no way to that, so this alone
/// uses its internal one, and needs the very version that it was built with.
class ObjectReader {
 public:
  /// It must outlive the connection's database. Throws Error.
  ObjectReader(_duckdb_connection* connection, std::optional<Millis> timeout);

  [[nodiscard]] ObjectStorage& storage() { return storage_; }
  /// Throws the Error that made a statement fail, if it was the storage's. DuckDB keeps only the words.
  void rethrow_failure();

 private:
  class FileSystem;

  ObjectStorage storage_;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

}  // namespace tidemark
