add_executable(tidemark_plain_duckdb EXCLUDE_FROM_ALL plain_duckdb.cpp)
target_link_libraries(tidemark_plain_duckdb PRIVATE DuckDB::duckdb)

file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER bench_sources EXCLUDE REGEX "/plain_duckdb\\.cpp$")
add_executable(tidemark_benchmarks EXCLUDE_FROM_ALL ${bench_sources})
tidemark_unite(tidemark_benchmarks)
target_compile_definitions(tidemark_benchmarks PRIVATE TIDEMARK_PROGRAM="$<TARGET_FILE:tidemark>"
  TIDEMARK_PLAIN_DUCKDB="$<TARGET_FILE:tidemark_plain_duckdb>" TIDEMARK_BENCH="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(tidemark_benchmarks PRIVATE tidemark_commands)
add_dependencies(tidemark_benchmarks tidemark tidemark_plain_duckdb)
