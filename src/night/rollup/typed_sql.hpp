#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "data/engine/engine.hpp"
#include "night/rollup/template.hpp"

namespace tidemark {

/// An integer is exact. A number is a DOUBLE, whose NaN is the language's INF, since that spreads in just the same way.
/// A time is a DOUBLE of Unix milliseconds.
enum class SqlType { integer, number, text, time, flag, list };

struct TypedSql {
  std::string sql;
  SqlType type;
  bool numeric = false;  ///< Text that was made of a number.
};

/// The first value that a query could not read as the number or time that it needed.
class Misfit {
 public:
  /// From any thread.
  void note(const Location& where, std::string_view value, const char* wanted);
  /// Throws Error, if there is one.
  void raise() const;

 private:
  std::mutex mutex_;
  std::optional<Error> first_;
};

/// The language's conversions, at one place in a template. A list where one value is needed throws UsageError.
struct Converter {
  Engine& engine;
  Misfit* misfit;  ///< Null where a value that does not fit is merely missing. It outlives the engine.
  Location where;

  [[nodiscard]] std::string number(const TypedSql& value) const;
  [[nodiscard]] std::string text(const TypedSql& value) const;
  [[nodiscard]] std::string time(const TypedSql& value) const;
  /// Never null.
  [[nodiscard]] std::string flag(const TypedSql& value) const;
  /// A BIGINT from 0 on, or null.
  [[nodiscard]] std::string index(const TypedSql& value) const;
  /// A number that is INF in place of 0.
  [[nodiscard]] std::string divisor(const TypedSql& value) const;
  [[nodiscard]] TypedSql to(SqlType type, const TypedSql& value) const;
  [[nodiscard]] TypedSql to(FieldClass type, const TypedSql& value) const;
};

/// As databases without a type for times have it: in UTC, and with a fraction only where there is one.
[[nodiscard]] std::string database_time(Timestamp time);

}  // namespace tidemark
