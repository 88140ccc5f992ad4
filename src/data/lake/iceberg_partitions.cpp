#include "data/lake/iceberg_partitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/time.hpp"

namespace tidemark {
namespace {

constexpr double k_micros_a_second = 1e6;
constexpr double k_days_to_the_year_9999 = 2'900'000;

/// As a cast to the column's type reads it.
std::optional<std::string> partition_text(const Node& value, const std::string& type) {
  if (value.is_flag()) return value.flag() ? "true" : "false";
  if (value.is_text()) return type == "VARCHAR" || type == "BIGINT" ? std::optional{value.text()} : std::nullopt;
  if (!value.is_number()) return std::nullopt;
  const double number = value.number();
  if (type == "DATE" && std::abs(number) < k_days_to_the_year_9999)
    return Zone{}.format(Timestamp{std::chrono::days{static_cast<int>(number)}}, "%E4Y-%m-%d");
  if (type == "TIMESTAMP" || type == "TIMESTAMP WITH TIME ZONE") {
    const double seconds = std::floor(number / k_micros_a_second);
    return fmt::format("{}.{:06.0f}", Zone{}.format(from_millis(seconds * 1000), "%E4Y-%m-%d %H:%M:%S"),
                       number - seconds * k_micros_a_second);
  }
  return is_one_of(type, {"INTEGER", "BIGINT", "FLOAT", "DOUBLE"}) ? std::optional{exact_number(number)} : std::nullopt;
}

}  // namespace

void add_partition_values(LakeFile& file, const Node& spec, const Node& values,
                          const std::vector<LakeColumn>& columns) {
  const Node::List& fields = spec.list();
  for (std::size_t place = 0; place < std::min(fields.size(), values.list().size()); ++place) {
    const auto column = std::ranges::find_if(
        columns, [&](const LakeColumn& one) { return fields[place]["source-id"] == one.field_id.value_or(-1); });
    const Node& value = values.list()[place];
    if (fields[place]["transform"] != "identity" || column == columns.end() || value.is_null()) continue;
    if (const std::optional<std::string> text = partition_text(value, column->type)) {
      file.partition[lower(column->name)] = *text;
    } else {
      file.unread_partitions.insert(lower(column->name));
    }
  }
}

}  // namespace tidemark
