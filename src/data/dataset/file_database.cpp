#include "data/dataset/file_database.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "data/database/sql.hpp"
#include "data/dataset/dataset.hpp"
#include "data/engine/scratch_table.hpp"

namespace tidemark {
namespace {

class FileDatabase final : public Database {
 public:
  FileDatabase(const Source& source, const EngineOptions& options, const Zone& zone, Names& notices)
      : engine_{options, zone} {
    Dataset data{engine_, source};
    Usage usage;
    for (const Column& column : data.columns()) usage[column.index].as_key = true;
    data.confirm(usage);
    Names selected;
    for (const Column& column : data.columns()) {
      if (column.guess.doubt == Doubt::always) throw data.wrong_kind(column, "clear");
      selected.push_back(
          (column.kind() == Kind::time ? "epoch_ms(CAST(" + data.millis(column) + " AS BIGINT))" : column.value()) +
          " AS " + column.value());
    }
    engine_.run(fmt::format("CREATE TABLE data AS SELECT {} FROM {}", join(selected, ", "), data.rows()));
    name_ = data.name();
    const std::string stem = split(file_stem(name_), '.')[0];
    if (!stem.empty() && lower(stem) != "data") engine_.run("CREATE VIEW " + sql_name(stem) + " AS FROM data");
    engine_.run("SET TimeZone = 'UTC'");
    notices.insert(notices.end(), data.notices().begin(), data.notices().end());
  }

  [[nodiscard]] const Driver& driver() const override {
    static const Driver k_driver{.name = "DuckDB"};
    return k_driver;
  }
  [[nodiscard]] const std::string& name() const override { return name_; }

 private:
  void execute(const std::string& sql, ValueRow parameters, const RowReader& on_row,
               const ColumnReader& on_columns) override {
    try {
      const ScratchTable result{engine_, sql, parameters};
      DbColumns columns;
      Names selected;
      for (const Row& row : engine_.query("SELECT column_name, column_type FROM (DESCRIBE " + result.name() + ")")) {
        const Guess guess = stored_kind(row[1].text());
        const bool is_real = guess.kind == Kind::number && !guess.whole;
        const bool is_whole = guess.kind == Kind::boolean || (guess.kind == Kind::number && guess.whole);
        columns.push_back({row[0].text(), is_real                    ? DbType::real
                                          : is_whole                 ? DbType::integer
                                          : guess.kind == Kind::time ? DbType::time
                                                                     : DbType::text});
        selected.push_back(fmt::format("CAST({} AS {})", sql_name(row[0].text()),
                                       is_real    ? "DOUBLE"
                                       : is_whole ? "BIGINT"
                                                  : "VARCHAR"));
      }
      on_columns(columns);
      std::vector<Value> values(columns.size());
      engine_.stream(fmt::format("SELECT {} FROM {}", join(selected, ", "), result.name()), [&](const RowView& row) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = row.value(i);
        on_row(values);
      });
    } catch (const QueryError& failure) {
      throw StatementError{{name_}, failure.what(), "a file is the table data"};
    }
  }

  Engine engine_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Database> open_file_database(const Source& source, const EngineOptions& options, const Zone& zone,
                                             Names& notices) {
  return std::make_unique<FileDatabase>(source, options, zone, notices);
}

}  // namespace tidemark
