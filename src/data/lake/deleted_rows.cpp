#include "data/lake/deleted_rows.hpp"

#include <roaring/roaring.h>
#include <zlib.h>

#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr std::string_view k_vector_magic = "\xD1\xD3\x39\x64";

[[noreturn]] void refuse_vector(const std::string& how) {
  throw Error{{}, "a deletion vector " + how, "it may be damaged or cut short"};
}

std::string_view take_bytes(std::string_view& rest, std::size_t count) {
  if (count > rest.size()) refuse_vector("ends too soon");
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

template <class Byte>
std::uint64_t number_of_bytes(Byte highest, Byte end) {
  std::uint64_t number = 0;
  for (; highest != end; ++highest) number = number << 8U | static_cast<unsigned char>(*highest);
  return number;
}

std::uint64_t big_endian(std::string_view bytes) { return number_of_bytes(bytes.begin(), bytes.end()); }
std::uint64_t little_endian(std::string_view bytes) { return number_of_bytes(bytes.rbegin(), bytes.rend()); }

}  // namespace

struct DeletedRows::Bitmap {
  std::unique_ptr<roaring_bitmap_t, void (*)(const roaring_bitmap_t*)> rows{roaring_bitmap_create(),
                                                                            roaring_bitmap_free};
};

DeletedRows::DeletedRows() : bitmap_{std::make_shared<Bitmap>()} {}

DeletedRows DeletedRows::parse(std::string_view bitmap) {
  if (take_bytes(bitmap, k_vector_magic.size()) != k_vector_magic) refuse_vector("is in an unknown format");
  DeletedRows deleted;
  // There is one bitmap for each value of the numbers' upper halves.
  const std::uint64_t parts = little_endian(take_bytes(bitmap, 8));
  if (parts == 0) return deleted;
  if (parts > 1 || little_endian(take_bytes(bitmap, 4)) != 0) refuse_vector("is of a file with over 4 billion rows");
  if (roaring_bitmap_portable_deserialize_size(bitmap.data(), bitmap.size()) == 0) refuse_vector("is no bitmap");
  roaring_bitmap_t* rows = roaring_bitmap_portable_deserialize_safe(bitmap.data(), bitmap.size());
  if (rows == nullptr) refuse_vector("is no bitmap");
  deleted.bitmap_->rows.reset(rows);
  return deleted;
}

void DeletedRows::add(std::int64_t row) {
  if (row < 0 || row > UINT32_MAX) throw Error{{}, "a delete file names a row that no file has"};
  roaring_bitmap_add(bitmap_->rows.get(), static_cast<std::uint32_t>(row));
}

bool DeletedRows::contains(std::uint32_t row) const { return roaring_bitmap_contains(bitmap_->rows.get(), row); }

std::uint64_t DeletedRows::count() const { return roaring_bitmap_get_cardinality(bitmap_->rows.get()); }

std::string_view framed_bitmap(std::string_view file, std::size_t offset) {
  take_bytes(file, offset);
  const std::uint64_t length = big_endian(take_bytes(file, 4));
  const std::string_view bitmap = take_bytes(file, length);
  if (big_endian(take_bytes(file, 4)) != crc32_z(0, reinterpret_cast<const Bytef*>(bitmap.data()), bitmap.size()))
    refuse_vector("has a wrong checksum");
  return bitmap;
}

std::string from_z85(std::string_view text) {
  constexpr std::string_view k_digits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
  std::string bytes;
  while (!text.empty()) {
    std::uint64_t number = 0;
    for (const char digit : take_bytes(text, 5)) {
      if (k_digits.find(digit) == std::string_view::npos) refuse_vector("is not written in Z85");
      number = number * k_digits.size() + k_digits.find(digit);
    }
    for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
  }
  return bytes;
}

}  // namespace tidemark
