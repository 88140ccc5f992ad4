#include "data/lake/avro_container.hpp"

#include <fmt/core.h>
#include <zstd.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>

#include "base/text.hpp"
#include "base/unpacking.hpp"
#include "tidemark/error.hpp"

namespace tidemark {
namespace {

constexpr std::string_view k_avro_magic{"Obj\1"};
constexpr std::int64_t k_sync_bytes = 16;

class AvroBytes {
 public:
  explicit AvroBytes(std::string_view bytes) : rest_{bytes} {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  std::string_view take(std::int64_t count) {
    if (count < 0 || count > std::ssize(rest_)) throw Error{{}, "it ends too early"};
    const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(count));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::int64_t number() {
    std::uint64_t zigzag = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1)[0]);
      zigzag |= static_cast<std::uint64_t>(byte & 0x7FU) << shift;
      if (byte < 0x80) return static_cast<std::int64_t>((zigzag >> 1U) ^ -(zigzag & 1U));
    }
    throw Error{{}, "a number has no end"};
  }

  std::string_view text() { return take(number()); }

 private:
  std::string_view rest_;
};

/// Of one that is not negative.
std::string avro_number(std::uint64_t number) {
  std::string bytes;
  for (number <<= 1U; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  return bytes + static_cast<char>(number);
}

std::string avro_text(std::string_view text) { return avro_number(text.size()).append(text); }

std::map<std::string_view, std::string_view> read_header(AvroBytes& in) {
  if (in.take(std::ssize(k_avro_magic)) != k_avro_magic) throw Error{{}, "it is no Avro file"};
  std::map<std::string_view, std::string_view> header;
  for (std::int64_t count = 0; (count = in.number()) != 0;) {
    if (count < 0) in.number();  // The size of these entries.
    for (; count != 0; count += count < 0 ? 1 : -1) {
      const std::string_view key = in.text();
      header[key] = in.text();
    }
  }
  return header;
}

/// The fields that are read all have plain names.
std::string with_ascii_names(std::string_view schema) {
  std::string plain;
  for (std::size_t at = 0; at < schema.size(); ++at) {
    const auto byte = static_cast<unsigned char>(schema[at]);
    if (byte == '\\' && at + 1 < schema.size()) {
      plain += schema[at + 1] == 'u' ? "_u" : schema.substr(at, 2);
      ++at;
    } else {
      plain += byte < 0x80 ? std::string{schema[at]} : fmt::format("_x{:02X}", byte);
    }
  }
  return plain;
}

std::string unpacked_block(std::string_view packed, const std::function<void(std::size_t)>& check_size) {
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string plain;
  std::string piece(ZSTD_DStreamOutSize(), '\0');
  ZSTD_inBuffer in{packed.data(), packed.size(), 0};
  for (std::size_t awaited = 1; awaited != 0 || in.pos < in.size;) {
    ZSTD_outBuffer out{piece.data(), piece.size(), 0};
    awaited = ZSTD_decompressStream(context.get(), &out, &in);
    if (ZSTD_isError(awaited) != 0 || (awaited != 0 && in.pos == in.size && out.pos < out.size))
      throw Error{{}, "a block in zstd cannot be unpacked"};
    check_size(plain.append(piece, 0, out.pos).size());
  }
  return plain;
}

}  // namespace

std::string readable_avro(std::string_view file) {
  AvroBytes in{file};
  std::map<std::string_view, std::string_view> header = read_header(in);
  const std::string_view codec = header["avro.codec"];
  const bool is_in_zstd = codec == "zstandard";
  std::string readable = std::string{k_avro_magic} + avro_number(2) + avro_text("avro.schema") +
                         avro_text(with_ascii_names(header["avro.schema"])) + avro_text("avro.codec") +
                         avro_text(is_in_zstd || codec.empty() ? "null" : codec) + avro_number(0);
  if (!is_in_zstd) return readable.append(in.rest());
  const UnpackingLimit limit{"", file.size()};
  readable += in.take(k_sync_bytes);
  while (!in.rest().empty()) {
    readable += avro_number(static_cast<std::uint64_t>(in.number()));
    readable += avro_text(unpacked_block(in.text(), [&](std::size_t size) { limit.check(readable.size() + size); }));
    readable += in.take(k_sync_bytes);
  }
  return readable;
}

}  // namespace tidemark
