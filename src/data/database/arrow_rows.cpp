#include "data/database/arrow_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <duckdb/common/arrow/arrow.hpp>
#include <map>

#include "base/time.hpp"
#include "data/database/connecting.hpp"

namespace tidemark {
namespace {

template <class Item>
Item item_at(const void* buffer, std::int64_t place) {
  Item item{};
  std::memcpy(&item, static_cast<const char*>(buffer) + place * std::int64_t{sizeof item}, sizeof item);
  return item;
}

bool bit_at(const void* buffer, std::int64_t place) {
  return (item_at<std::uint8_t>(buffer, place / 8) >> (place % 8) & 1) != 0;
}

/// PostgreSQL's driver names there the types that Arrow lacks.
std::string postgres_type_of(const ArrowSchema& column) {
  const char* rest = column.metadata;
  if (rest == nullptr) return {};
  const auto take_count = [&] { return item_at<std::int32_t>(std::exchange(rest, rest + 4), 0); };
  const auto take_text = [&] {
    const std::int32_t size = take_count();
    return std::string{std::exchange(rest, rest + size), static_cast<std::size_t>(size)};
  };
  for (std::int32_t left = take_count(); left > 0; --left) {
    const std::string key = take_text();
    if (std::string value = take_text(); key == "ADBC:postgresql:typname") return value;
  }
  return {};
}

/// Of a little-endian number in two's complement.
std::string decimal_text(std::string_view bytes, int scale) {
  const bool is_negative = (bytes.back() & 0x80) != 0;
  std::vector<unsigned> magnitude;
  unsigned carry = 1;
  for (const char byte : bytes) {
    const unsigned own = static_cast<unsigned char>(byte);
    carry += ~own & 0xFFU;
    magnitude.insert(magnitude.begin(), is_negative ? carry & 0xFFU : own);
    carry >>= 8U;
  }
  std::string text(static_cast<std::size_t>(std::max(0, -scale)), '0');
  while (std::ssize(text) <= scale || std::ranges::any_of(magnitude, [](unsigned part) { return part != 0; })) {
    unsigned rest = 0;
    for (unsigned& part : magnitude) {
      rest = rest << 8U | part;
      part = rest / 10;
      rest %= 10;
    }
    text.insert(text.begin(), static_cast<char>('0' + rest));
  }
  if (scale > 0) text.insert(text.end() - scale, '.');
  return (is_negative ? "-" : "") + text;
}

/// `ticks` are of the unit that Arrow writes so: s, m, u or n.
std::string clock_text(std::int64_t ticks, char unit, const char* pattern) {
  const std::int64_t a_second = unit == 's' ? 1 : unit == 'm' ? 1'000 : unit == 'u' ? 1'000'000 : 1'000'000'000;
  const std::int64_t part = (ticks % a_second + a_second) % a_second;
  constexpr std::int64_t k_farthest = 1'000'000'000'000;
  const std::chrono::seconds whole{
      std::clamp(ticks / a_second - (ticks % a_second < 0 ? 1 : 0), -k_farthest, k_farthest)};
  std::string fraction = fmt::format(".{:09}", part * (1'000'000'000 / a_second));
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return Zone{}.format(Timestamp{whole}, pattern) + fraction;
}

class ArrowColumn {
 public:
  explicit ArrowColumn(const ArrowSchema& schema) : schema_{schema}, format_{schema.format} {
    if (schema.dictionary != nullptr) values_ = std::make_unique<ArrowColumn>(*schema.dictionary);
    if (format_.starts_with("d:")) {
      const Names parts = split(format_.substr(2), ',');
      scale_ = std::stoi(parts.at(1));
      width_ = parts.size() > 2 ? std::stoi(parts[2]) / 8 : 16;
    }
    if (format_.starts_with("w:")) width_ = std::stoi(std::string{format_.substr(2)});
    type_ = values_ ? values_->type_ : own_type();
  }

  [[nodiscard]] DbType type() const { return type_; }

  /// Any text of it lasts until the next call.
  Value cell(const ArrowArray& array, std::int64_t row) {
    const std::int64_t place = array.offset + row;
    if (format_ == "n" || (array.null_count != 0 && array.buffers[0] != nullptr && !bit_at(array.buffers[0], place)))
      return {};
    const Value value = stored_value(array, place);
    return values_ ? values_->cell(*array.dictionary, std::get<std::int64_t>(value)) : value;
  }

 private:
  [[nodiscard]] DbType own_type() const {
    using enum DbType;
    static const std::map<std::string, DbType> k_postgres{{"numeric", decimal}, {"uuid", text}};
    static const std::map<std::string_view, DbType> k_types{{"b", boolean}, {"f", single}, {"g", real},
                                                            {"u", text},    {"U", text},   {"vu", text},
                                                            {"n", text},    {"tdD", date}, {"tdm", date}};
    if (const auto named = k_postgres.find(postgres_type_of(schema_)); named != k_postgres.end()) return named->second;
    if (format_.size() == 1 && contains("cCsSiIlL", format_)) return integer;
    if (format_.starts_with("d:")) return scale_ == 0 ? integer : decimal;
    if (format_.starts_with("ts")) return format_.ends_with(':') ? time : zoned_time;
    return k_types.contains(format_) ? k_types.at(format_) : other;
  }

  [[nodiscard]] std::string_view bytes_at(const ArrowArray& array, std::int64_t place) const {
    const auto span = [&](std::int64_t buffer, std::int64_t start, std::int64_t size) {
      return std::string_view{static_cast<const char*>(array.buffers[buffer]) + start, static_cast<std::size_t>(size)};
    };
    if (width_ > 0) return span(1, place * width_, width_);
    if (format_[0] == 'v') {
      // A view has the length, and then the bytes themselves or else where they are.
      const auto word = [&](int number) { return item_at<std::int32_t>(array.buffers[1], 4 * place + number); };
      return word(0) <= 12 ? span(1, 16 * place + 4, word(0)) : span(2 + word(2), word(3), word(0));
    }
    const auto offset = [&, is_large = format_ == "U" || format_ == "Z"](std::int64_t at) -> std::int64_t {
      return is_large ? item_at<std::int64_t>(array.buffers[1], at) : item_at<std::int32_t>(array.buffers[1], at);
    };
    return span(2, offset(place), offset(place + 1) - offset(place));
  }

  Value kept(std::string text) { return typed_value(text_ = std::move(text), type_); }

  Value binary_value(std::string_view bytes) {
    std::string text = hex_text(bytes);
    if (type_ != DbType::text || bytes.size() != 16) return kept(std::move(text));
    for (const std::size_t dash : {22U, 18U, 14U, 10U}) text.insert(dash, "-");
    return kept(text.substr(2));  // A UUID.
  }

  Value time_value(const void* data, std::int64_t place) {
    const char unit = format_.at(2);
    const bool is_narrow = format_ == "tdD" || format_ == "tts" || format_ == "ttm";
    const std::int64_t ticks = is_narrow ? item_at<std::int32_t>(data, place) : item_at<std::int64_t>(data, place);
    if (type_ == DbType::date) return kept(clock_text(unit == 'D' ? ticks * k_day.count() : ticks, 'm', "%E4Y-%m-%d"));
    if (format_[1] == 't') return kept(clock_text(ticks, unit, "%H:%M:%S"));
    return kept(clock_text(ticks, unit, "%E4Y-%m-%d %H:%M:%S") + (type_ == DbType::zoned_time ? "+00" : ""));
  }

  Value stored_value(const ArrowArray& array, std::int64_t place) {
    const void* data = array.n_buffers > 1 ? array.buffers[1] : nullptr;
    // clang-format off
    switch (format_[0] == 'v' ? format_[1] : format_[0]) {
      case 'b': return std::int64_t{bit_at(data, place) ? 1 : 0};
      case 'c': return std::int64_t{item_at<std::int8_t>(data, place)};
      case 'C': return std::int64_t{item_at<std::uint8_t>(data, place)};
      case 's': return std::int64_t{item_at<std::int16_t>(data, place)};
      case 'S': return std::int64_t{item_at<std::uint16_t>(data, place)};
      case 'i': return std::int64_t{item_at<std::int32_t>(data, place)};
      case 'I': return std::int64_t{item_at<std::uint32_t>(data, place)};
      case 'l': return item_at<std::int64_t>(data, place);
      case 'L': return kept(std::to_string(item_at<std::uint64_t>(data, place)));
      case 'f': return kept(fmt::format("{}", item_at<float>(data, place)));  // So that 19.99 stays 19.99.
      case 'g': return item_at<double>(data, place);
      case 'd': return kept(decimal_text(bytes_at(array, place), scale_));
      case 'u': case 'U': return typed_value(bytes_at(array, place), type_);
      case 'z': case 'Z': case 'w': return binary_value(bytes_at(array, place));
      default: break;
    }
    // clang-format on
    if (format_[0] == 't' && contains("dts", format_.substr(1, 1))) return time_value(data, place);
    throw StatementError{{},
                         "column " + excerpt(schema_.name) + " has a type whose cells cannot be copied",
                         "cast it to text in a query"};
  }

  const ArrowSchema& schema_;
  std::string_view format_;
  std::unique_ptr<ArrowColumn> values_;  // Of a dictionary.
  DbType type_ = DbType::other;
  int scale_ = 0;
  int width_ = 0;  // In bytes, where all cells have one.
  std::string text_;
};

std::span<ArrowSchema* const> children_of(const ArrowSchema& result) {
  return {result.children, static_cast<std::size_t>(result.n_children)};
}

}  // namespace

DbColumns arrow_columns(const ArrowSchema& result) {
  DbColumns columns;
  for (const ArrowSchema* column : children_of(result))
    columns.push_back({column->name != nullptr ? column->name : "", ArrowColumn{*column}.type()});
  return columns;
}

void read_arrow_rows(const ArrowSchema& result, const ArrowArray& batch, const Database::RowReader& on_row) {
  std::vector<ArrowColumn> columns;
  for (const ArrowSchema* column : children_of(result)) columns.emplace_back(*column);
  std::vector<Value> values(columns.size());
  for (std::int64_t row = 0; row < batch.length; ++row) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = columns[i].cell(*batch.children[i], batch.offset + row);
    on_row(values);
  }
}

}  // namespace tidemark
