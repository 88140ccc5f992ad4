#pragma once

#include "data/database/database.hpp"
#include "night/rollup/compiler.hpp"

namespace tidemark {

/// A dataset's result table, and the record of which periods it has. Failures throw Error.
class ResultTable {
 public:
  /// Creates the tables that are missing.
  ResultTable(Database& database, const RollupSpec& spec, std::string name);

  /// The newest period that is done.
  [[nodiscard]] std::optional<Period> last_period() { return last_before(std::nullopt); }
  /// The start of the first period that is missing between others.
  [[nodiscard]] std::optional<Timestamp> first_gap();
  /// Throws Error if the period overlaps others that are done, since its rows would then count twice.
  [[nodiscard]] bool has(Period period);

  /// Writes one period, all or nothing, while other runs wait.
  class Writer {
   public:
    /// With `redo`, what the period has is replaced.
    Writer(ResultTable& table, Period period, bool redo);
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer();

    /// False if another run has done the period meanwhile.
    [[nodiscard]] bool claim();
    /// One value for each stored field.
    void add(ValueRow fields);
    void commit();

   private:
    ResultTable& table_;
    Period period_;
    bool redo_;
    std::string begin_;
    Inserter rows_;
    std::vector<Value> row_;
    std::int64_t count_ = 0;
    bool open_ = true;
  };

 private:
  [[nodiscard]] bool exists(const std::string& table);
  void create();
  void check_columns();
  [[nodiscard]] std::optional<Period> last_before(std::optional<Timestamp> time);
  [[noreturn]] void refuse_overlap(Period period, Period done) const;
  /// Runs a statement of ours, whose names are its own or quoted, with `?` for each parameter after `head`.
  void run(const std::string& head, std::string_view tail, std::initializer_list<Value> parameters,
           const Database::RowReader& on_row = {});

  Database& database_;
  const RollupSpec& spec_;
  std::string name_;
  std::vector<std::pair<std::string, FieldClass>> columns_;
};

}  // namespace tidemark
