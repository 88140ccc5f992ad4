#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tidemark {

// The bytes of binary files, written from their specifications and with none of the libraries that read them.

/// A workbook whose sheets, by their names, have that XML within sheetData.
[[nodiscard]] std::string workbook_bytes(const std::map<std::string, std::string>& sheets);

[[nodiscard]] std::string avro_long(std::int64_t number);
[[nodiscard]] std::string avro_text(const std::string& text);
[[nodiscard]] std::string avro_container(const std::string& schema, const std::vector<std::string>& records);

/// One entry of an Iceberg manifest.
struct ManifestEntry {
  std::string path{};
  std::size_t size = 0;
  int sequence = 1;
  int content = 0;
  std::string partition{};
  std::vector<int> equality_ids{};
  std::string referenced_file{};  ///< Of a deletion vector, which is at the start of its file.
  int rows = 0;

  [[nodiscard]] std::string bytes() const;
};

[[nodiscard]] std::string manifest_bytes(const std::vector<std::string>& entries);

/// A deletion vector of rows below 65,536, in rising order, and the same between its length and its checksum.
[[nodiscard]] std::string vector_bytes(const std::vector<int>& rows);
[[nodiscard]] std::string framed(const std::string& vector);

}  // namespace tidemark
