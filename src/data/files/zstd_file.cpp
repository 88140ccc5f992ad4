#include "data/files/zstd_file.hpp"

#include <zstd.h>

#include <filesystem>
#include <fstream>
#include <memory>

#include "base/files.hpp"
#include "base/unpacking.hpp"

namespace tidemark {

bool is_zstd(std::string_view head) {
  // pzstd starts with a frame that is to be skipped.
  return head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("\x50\x2A\x4D\x18");
}

void unpack_zstd(const std::string& path, const std::string& name, const std::string& target,
                 const std::function<void(std::size_t)>& check_size) {
  std::ifstream input{path, std::ios::binary};
  if (!input) throw_system_error(name, "read");
  std::ofstream output{target, std::ios::binary};
  const UnpackingLimit limit{name, std::filesystem::file_size(path)};
  const std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string packed(ZSTD_DStreamInSize(), '\0');
  std::string plain(ZSTD_DStreamOutSize(), '\0');
  std::size_t written = 0;
  std::size_t awaited = 0;  // 0 at the end of a frame.
  while (input.read(packed.data(), std::ssize(packed)).gcount() > 0 && output) {
    for (ZSTD_inBuffer in{packed.data(), static_cast<std::size_t>(input.gcount()), 0}; in.pos < in.size;) {
      ZSTD_outBuffer out{plain.data(), plain.size(), 0};
      awaited = ZSTD_decompressStream(context.get(), &out, &in);
      if (ZSTD_isError(awaited) != 0)
        throw Error{{name},
                    std::string{"cannot unpack the zstd file: "} + ZSTD_getErrorName(awaited),
                    "fetch or export it again"};
      written += out.pos;
      limit.check(written);
      check_size(written);
      output.write(plain.data(), static_cast<std::streamsize>(out.pos));
    }
  }
  if (input.bad()) throw_system_error(name, "read");
  if (!output.flush()) throw_system_error(target, "write");
  if (awaited != 0) throw Error{{name}, "the file is cut short", "fetch or export it again"};
}

}  // namespace tidemark
