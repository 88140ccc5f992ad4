#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace tidemark {

/// The numbers of one file's deleted rows, counted from 0.
class DeletedRows {
 public:
  DeletedRows();
  /// Reads a bitmap as Delta and Iceberg write it, from its magic number on. Throws Error.
  [[nodiscard]] static DeletedRows parse(std::string_view bitmap);

  /// Throws Error for a number that no row can have.
  void add(std::int64_t row);
  [[nodiscard]] bool contains(std::uint32_t row) const;
  [[nodiscard]] std::uint64_t count() const;

 private:
  struct Bitmap;
  std::shared_ptr<Bitmap> bitmap_;
};

/// The bitmap at that place of a file of deletion vectors, where it stands between its length and its checksum. Throws
/// Error.
[[nodiscard]] std::string_view framed_bitmap(std::string_view file, std::size_t offset);

/// Delta's log writes bytes so. Throws Error.
[[nodiscard]] std::string from_z85(std::string_view text);

}  // namespace tidemark
