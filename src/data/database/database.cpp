#include "data/database/database.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/address.hpp"
#include "base/files.hpp"
#include "data/database/connecting.hpp"

namespace tidemark {

std::optional<std::int64_t> Database::integer(const std::string& sql, std::initializer_list<Value> parameters) {
  std::optional<std::int64_t> first;
  run(sql, parameters, [&](ValueRow row) {
    if (const auto* whole = std::get_if<std::int64_t>(row.data()); whole != nullptr && !first) first = *whole;
  });
  return first;
}

std::string Database::placeholder(std::size_t number) const {
  return spell(driver().placeholder, std::to_string(number));
}

std::string Database::time_placeholder(std::size_t number) const {
  return spell(driver().time_placeholder, placeholder(number));
}

void Database::begin_reading() {
  run(driver().begin_reading);
  after_begin();
}

void Database::begin_writing(int /*lock*/) { throw Error{{name()}, fmt::format("{} can only be read", driver().name)}; }

void Database::commit() {
  run("COMMIT");
  unlock();
}

void Database::rollback() noexcept {
  try {
    run("ROLLBACK");
    unlock();
  } catch (const std::exception&) {
    // The failure that led here has ended the transaction, or the connection.
  }
}

Inserter::Inserter(Database& database, std::string head, std::size_t width, std::string tail)
    : database_{database}, head_{std::move(head)}, tail_{std::move(tail)}, width_{width} {}

void Inserter::add(ValueRow row) {
  constexpr std::size_t k_most_values = 2000;
  constexpr std::size_t k_most_bytes = 1 << 20;  // Well below MySQL's limit on a packet.
  for (const Value& value : row) {
    values_.push_back(value);
    if (const auto* text = std::get_if<std::string_view>(&value)) bytes_ += texts_.emplace_back(*text).size();
  }
  if (values_.size() >= k_most_values || bytes_ >= k_most_bytes) flush();
}

void Inserter::flush() {
  if (values_.empty()) return;
  auto& [size, sql] = statement_;
  if (size != values_.size()) {
    size = values_.size();
    sql = head_ + " VALUES (";
    for (std::size_t i = 0; i < size; ++i)
      sql.append(i == 0 ? "" : i % width_ == 0 ? "), (" : ", ").append(database_.placeholder(i + 1));
    sql += ") " + tail_;
  }
  auto text = texts_.begin();
  for (Value& value : values_) {
    if (std::holds_alternative<std::string_view>(value)) value = *text++;
  }
  database_.run(sql, values_);
  values_.clear();
  texts_.clear();
  bytes_ = 0;
}

Value typed_value(std::string_view text, DbType type) {
  if (type == DbType::boolean) return std::int64_t{text.starts_with('t') ? 1 : 0};
  if (type < DbType::integer || type > DbType::real) return text;
  std::int64_t whole = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), whole);
  if (type <= DbType::decimal && problem == std::errc{} && end == text.end()) return whole;
  // A key of twenty digits must not pass through a double.
  const std::size_t first = text.find_first_of("123456789");
  if (type <= DbType::decimal && first != std::string_view::npos && text.find_last_of("123456789") - first >= 15)
    return text;
  const std::optional<double> number = parse_number(text);
  return number ? Value{*number} : Value{text};
}

std::string hex_text(std::string_view bytes) {
  std::string text = "\\x";
  for (const char byte : bytes) text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

Error timed_out(const std::string& name, Millis timeout) {
  return {{name}, "the query was cancelled after " + format_duration(timeout), "raise --timeout"};
}

bool is_sqlite_file(const std::string& path) { return file_head(path, 16).starts_with("SQLite format 3"); }

bool is_duckdb_file(const std::string& path) {
  // A checksum comes first, and the version of the format follows.
  const std::string head = file_head(path, 16);
  return head.size() == 16 && head.substr(8, 4) == "DUCK" && head.back() == '\0';
}

bool is_connection_file(const std::string& path) { return path.ends_with(".adbc.yaml"); }

bool is_database(const Address& address) {
  const std::string& path = address.text();
  return address.is(Address::Kind::server) || is_sqlite_file(path) || is_duckdb_file(path) ||
         (address.is(Address::Kind::path) && is_connection_file(path));
}

}  // namespace tidemark
