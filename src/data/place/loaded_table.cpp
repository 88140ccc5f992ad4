#include "data/place/loaded_table.hpp"

#include <fmt/core.h>

#include "data/database/sql.hpp"

namespace tidemark {

std::string LoadedTable::table() const {
  Names cells;
  for (const Field& field : fields_)
    cells.push_back(fmt::format("CAST(c{} AS {}) AS {}", cells.size(), field.type.empty() ? "VARCHAR" : field.type,
                                sql_name(field.name)));
  return fmt::format("(SELECT {} FROM {})", join(cells, ", "), table_);
}

}  // namespace tidemark
