#include "data/dataset/file_database.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "data/database/sql.hpp"
#include "data/dataset/dataset.hpp"
#include "data/place/engine_database.hpp"

namespace tidemark {
std::unique_ptr<Database> open_file_database(const Source& source, const EngineOptions& options, const Zone& zone,
                                             Names& notices) {
  auto database = std::make_unique<EngineDatabase>(options, zone);
  Engine& engine = database->engine();
  Dataset data{engine, source};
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
  engine.run(fmt::format("CREATE TABLE data AS SELECT {} FROM {}", join(selected, ", "), data.rows()));
  database->set_name(data.name(), "a file is the table data");
  const std::string stem = split(file_stem(data.name()), '.')[0];
  if (!stem.empty() && lower(stem) != "data") engine.run("CREATE VIEW " + sql_name(stem) + " AS FROM data");
  engine.run("SET TimeZone = 'UTC'");
  notices.insert(notices.end(), data.notices().begin(), data.notices().end());
  return database;
}

}  // namespace tidemark
