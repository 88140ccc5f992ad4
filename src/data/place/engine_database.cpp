#include "data/place/engine_database.hpp"

#include <fmt/format.h>

#include "data/database/drivers.hpp"
#include "data/database/sql.hpp"
#include "data/files/kinds.hpp"

namespace tidemark {

const Driver& EngineDatabase::driver() const { return duckdb_driver(); }

void EngineDatabase::execute(const std::string& sql, ValueRow parameters, const RowReader& on_row,
                             const ColumnReader& on_columns) {
  try {
    engine_.run("CREATE OR REPLACE TEMPORARY TABLE tidemark_result AS " + sql, parameters);
    DbColumns columns;
    Names selected;
    for (const Row& row : engine_.query("SELECT column_name, column_type FROM (DESCRIBE tidemark_result)")) {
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
    if (on_columns) on_columns(columns);
    std::vector<Value> values(columns.size());
    engine_.stream(fmt::format("SELECT {} FROM tidemark_result", join(selected, ", ")), [&](const RowView& row) {
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = row.value(i);
      if (on_row) on_row(values);
    });
  } catch (const QueryError& failure) {
    StatementError refusal{{name_}, failure.what(), hint_};
    refusal.without_cells = failure.without_cells;
    throw StatementError{refusal};
  }
}

}  // namespace tidemark
