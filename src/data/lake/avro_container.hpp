#pragma once

#include <string>
#include <string_view>

namespace tidemark {

/// An Avro file with the same records that libavro can read. That knows no zstd, and no name beyond ASCII, both of
/// which Iceberg's writers use. Throws Error without a place.
[[nodiscard]] std::string readable_avro(std::string_view file);

}  // namespace tidemark
