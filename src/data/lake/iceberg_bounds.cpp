#include "data/lake/iceberg_bounds.hpp"

#include <bit>
#include <cstring>

#include "base/time.hpp"

namespace tidemark {
namespace {

/// From there on a time may count nanoseconds, which its bytes do not tell.
constexpr double k_first_version_with_nanoseconds = 3;
constexpr std::int32_t k_most_days = 2'900'000;  // The year 9999.

template <class Integer>
std::optional<Integer> little_endian(const std::string& bytes) {
  static_assert(std::endian::native == std::endian::little);
  Integer number = 0;
  if (bytes.size() != sizeof number) return std::nullopt;
  std::memcpy(&number, bytes.data(), sizeof number);
  return number;
}

}  // namespace

IcebergBounds::IcebergBounds(const Node& metadata, const std::vector<LakeColumn>& columns, const std::string& column) {
  if (metadata["format-version"].number() >= k_first_version_with_nanoseconds) return;
  for (const LakeColumn& one : columns) {
    if (lower(one.name) == lower(column)) column_ = one;
  }
}

Names IcebergBounds::fields() const {
  return column_ ? Names{"lower_bounds", "upper_bounds", "null_value_counts", "key", "value"} : Names{};
}

const Node& IcebergBounds::own_entry(const Node& by_field_id) const {
  static const Node k_none;
  for (const Node& entry : by_field_id.list()) {
    if (entry["key"] == column_.value().field_id.value_or(-1)) return entry["value"];
  }
  return k_none;
}

std::optional<std::string> IcebergBounds::decode(const Node& bytes) const {
  const std::string& type = column_.value().type;
  if (!bytes.is_text()) return std::nullopt;
  if (type == "VARCHAR") return bytes.text();
  if (const auto days = little_endian<std::int32_t>(bytes.text());
      days && type == "DATE" && *days > -k_most_days && *days < k_most_days)
    return Zone{}.format(Timestamp{std::chrono::days{*days}}, "%Y-%m-%d");
  const auto micros = little_endian<std::int64_t>(bytes.text());
  if (!micros || !type.starts_with("TIMESTAMP")) return std::nullopt;
  return Zone{}.format(Timestamp{std::chrono::floor<Millis>(std::chrono::microseconds{*micros})},
                       "%Y-%m-%d %H:%M:%E3S");
}

std::optional<LakeBounds> IcebergBounds::of(const Node& data_file) const {
  if (!column_ || own_entry(data_file["null_value_counts"]) != 0) return std::nullopt;
  const std::optional<std::string> least = decode(own_entry(data_file["lower_bounds"]));
  const std::optional<std::string> most = decode(own_entry(data_file["upper_bounds"]));
  return least && most ? std::optional{LakeBounds{*least, *most}} : std::nullopt;
}

}  // namespace tidemark
