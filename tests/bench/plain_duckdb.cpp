// The baseline of most benchmarks: DuckDB as it comes, and linked to nothing else. It runs the SQL that it is given.

#include <duckdb.h>

#include <cstdio>

int main(int /*count*/, char** words) {
  duckdb_database database = nullptr;
  duckdb_connection connection = nullptr;
  duckdb_result result;
  duckdb_open(nullptr, &database);
  duckdb_connect(database, &connection);
  const bool failed = duckdb_query(connection, words[1], &result) == DuckDBError;
  if (failed) std::fprintf(stderr, "%s\n", duckdb_result_error(&result));
  duckdb_destroy_result(&result);
  duckdb_disconnect(&connection);
  duckdb_close(&database);
  return failed ? 2 : 0;
}
