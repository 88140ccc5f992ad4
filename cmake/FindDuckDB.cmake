# Finds DuckDB: the build that scripts/setup unpacks into .deps, else an installed one. Set DuckDB_ROOT to choose another.
# Defines DuckDB::duckdb. Its C++ headers have no stable ABI, so they and the library must be of the version asked for.
set(fetched "${PROJECT_SOURCE_DIR}/.deps/duckdb")
find_path(DuckDB_HEADERS duckdb.hpp HINTS "${fetched}/include")
find_library(DuckDB_LIBRARY duckdb HINTS "${fetched}")
set(DuckDB_VERSION "${DuckDB_FIND_VERSION}") # Only the library can tell, and it is asked before S3 is read.

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(DuckDB
  REQUIRED_VARS DuckDB_LIBRARY DuckDB_HEADERS
  REASON_FAILURE_MESSAGE "Run scripts/setup to fetch DuckDB ${DuckDB_FIND_VERSION}, or install that version.")

if(DuckDB_FOUND AND NOT TARGET DuckDB::duckdb)
  add_library(DuckDB::duckdb UNKNOWN IMPORTED)
  set_target_properties(DuckDB::duckdb PROPERTIES
    IMPORTED_LOCATION "${DuckDB_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${DuckDB_HEADERS}")
endif()
