#pragma once

#include "data/dataset/dataset.hpp"

namespace tidemark {

/// Gives SQL for a dataset's columns, and notes which of their kinds the scan must confirm.
/// Each method throws Error if the column is missing or of the wrong kind.
class Binder {
 public:
  /// `now` is what run_time() gives in the user's SQL.
  Binder(Dataset& data, Usage& usage, Timestamp now = {}) : data_{data}, usage_{usage}, now_{now} {}

  [[nodiscard]] Dataset& data() const { return data_; }

  /// A column of any kind, whose values will be compared with each other.
  const Column& key(const std::string& name);
  /// A column of any kind, of which only the presence of values matters.
  const Column& any(const std::string& name);
  /// Notes that the column's kind matters, and accepts whatever it is.
  const Column& inspect(const Column& column, const Use& use = {});
  std::string millis(const std::string& name);
  /// The user's own SQL, in brackets.
  std::string sql(const std::string& written);
  /// The same for a test of one row.
  std::string condition(const std::string& fragment);

  /// Every column that was asked for, in order.
  [[nodiscard]] const std::vector<const Column*>& used() const { return used_; }

 private:
  const Column& take(const std::string& name, const Use& use, Doubt refused);

  Dataset& data_;
  Usage& usage_;
  Timestamp now_;
  std::vector<const Column*> used_;
};

/// Puts the engine's complaint in terms of the user's columns.
[[nodiscard]] Error explain_failure(const QueryError& failure, const Dataset& data,
                                    const std::vector<const Column*>& used);

}  // namespace tidemark
