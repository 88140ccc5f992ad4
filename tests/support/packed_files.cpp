#include "support/packed_files.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

namespace tidemark {
namespace {

std::string low_first(std::uint64_t number, int size) {
  std::string bytes;
  for (; size > 0; --size, number >>= 8U) bytes += static_cast<char>(number);
  return bytes;
}

std::string high_first(std::uint64_t number) {
  std::string bytes = low_first(number, 4);
  std::ranges::reverse(bytes);
  return bytes;
}

std::uint64_t checksum_of(const std::string& bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string zip_bytes(const std::map<std::string, std::string>& parts) {
  std::string files;
  std::string directory;
  for (const auto& [name, content] : parts) {
    const std::string facts = low_first(10, 2) + low_first(0, 8) + low_first(checksum_of(content), 4) +
                              low_first(content.size(), 4) + low_first(content.size(), 4) + low_first(name.size(), 4);
    directory += fmt::format("PK\1\2{}{}{}{}{}", low_first(10, 2), facts, std::string(10, '\0'),
                             low_first(files.size(), 4), name);
    files += fmt::format("PK\3\4{}{}{}", facts, name, content);
  }
  return files + directory + "PK\5\6" + low_first(0, 4) + low_first(parts.size(), 2) + low_first(parts.size(), 2) +
         low_first(directory.size(), 4) + low_first(files.size(), 4) + low_first(0, 2);
}

}  // namespace

std::string workbook_bytes(const std::map<std::string, std::string>& sheets) {
  std::map<std::string, std::string> parts{
      {"_rels/.rels",
       R"(<Relationships><Relationship Id="b" Type="x/officeDocument" Target="book.xml"/></Relationships>)"}};
  std::string listed;
  std::string relations;
  for (const auto& [name, rows] : sheets) {
    listed += fmt::format(R"(<sheet name="{0}" id="{0}"/>)", name);
    relations += fmt::format(R"(<Relationship Id="{0}" Type="x/worksheet" Target="{0}.xml"/>)", name);
    parts[name + ".xml"] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
  }
  parts["book.xml"] = "<workbook><sheets>" + listed + "</sheets></workbook>";
  parts["_rels/book.xml.rels"] = "<Relationships>" + relations + "</Relationships>";
  return zip_bytes(parts);
}

std::string avro_long(std::int64_t number) {
  std::string bytes;
  std::uint64_t rest = static_cast<std::uint64_t>(number) << 1U ^ (number < 0 ? UINT64_MAX : 0);
  for (; rest >= 0x80; rest >>= 7U) bytes += static_cast<char>(rest | 0x80U);
  return bytes + static_cast<char>(rest);
}

std::string avro_text(const std::string& text) { return avro_long(std::ssize(text)) + text; }

std::string avro_container(const std::string& schema, const std::vector<std::string>& records) {
  const std::string sync(16, 's');
  std::string bytes = "Obj\1" + avro_long(1) + avro_text("avro.schema") + avro_text(schema) + avro_long(0) + sync;
  for (const std::string& record : records) bytes += avro_long(1) + avro_text(record) + sync;
  return bytes;
}

std::string ManifestEntry::bytes() const {
  std::string ids;
  for (const int id : equality_ids) ids += avro_long(1) + avro_long(id);
  return avro_long(1) + avro_long(sequence) + avro_long(content) + avro_text(path) +
         avro_text(referenced_file.empty() ? "PARQUET" : "PUFFIN") + avro_text(partition) + avro_long(rows) +
         avro_long(static_cast<std::int64_t>(size)) + ids + avro_long(0) + avro_text(referenced_file) + avro_long(0);
}

std::string manifest_bytes(const std::vector<std::string>& entries) {
  return avro_container(R"({"type": "record", "name": "entry", "fields": [
    {"name": "status", "type": "int"}, {"name": "sequence_number", "type": "long"},
    {"name": "data_file", "type": {"type": "record", "name": "file", "fields": [
      {"name": "content", "type": "int"}, {"name": "file_path", "type": "string"}, {"name": "file_format", "type": "string"},
      {"name": "partition", "type": {"type": "record", "name": "part", "fields": [{"name": "shop", "type": "string"}]}},
      {"name": "record_count", "type": "long"}, {"name": "file_size_in_bytes", "type": "long"},
      {"name": "equality_ids", "type": {"type": "array", "items": "int"}},
      {"name": "referenced_data_file", "type": "string"}, {"name": "content_offset", "type": "long"}]}}]})",
                        entries);
}

std::string vector_bytes(const std::vector<int>& rows) {
  std::string bytes = low_first(1681511377, 4) + low_first(1, 8) + low_first(0, 4);
  // One container, which is a sorted array.
  bytes += low_first(12346, 4) + low_first(1, 4) + low_first(0, 2) + low_first(rows.size() - 1, 2) + low_first(16, 4);
  for (const int row : rows) bytes += low_first(static_cast<std::uint64_t>(row), 2);
  return bytes;
}

std::string framed(const std::string& vector) {
  return high_first(vector.size()) + vector + high_first(checksum_of(vector));
}

}  // namespace tidemark
