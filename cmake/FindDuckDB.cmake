# Finds DuckDB's C API: an installed one first, else the build that scripts/setup unpacks into .deps.
# Defines DuckDB::duckdb. Set DuckDB_ROOT to choose another.
find_path(DuckDB_INCLUDE_DIR duckdb.h PATHS "${PROJECT_SOURCE_DIR}/.deps/duckdb")
find_library(DuckDB_LIBRARY duckdb PATHS "${PROJECT_SOURCE_DIR}/.deps/duckdb")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(DuckDB
  REQUIRED_VARS DuckDB_LIBRARY DuckDB_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Install DuckDB 1.4 or later, or run scripts/setup to fetch it.")

if(DuckDB_FOUND AND NOT TARGET DuckDB::duckdb)
  add_library(DuckDB::duckdb UNKNOWN IMPORTED)
  set_target_properties(DuckDB::duckdb PROPERTIES
    IMPORTED_LOCATION "${DuckDB_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${DuckDB_INCLUDE_DIR}")
endif()
