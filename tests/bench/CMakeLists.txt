file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
add_executable(tidemark_benchmarks EXCLUDE_FROM_ALL ${bench_sources})
tidemark_unite(tidemark_benchmarks)
target_compile_definitions(tidemark_benchmarks PRIVATE
  TIDEMARK_PROGRAM="$<TARGET_FILE:tidemark>" TIDEMARK_BENCH="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(tidemark_benchmarks PRIVATE tidemark_commands DuckDB::duckdb)
add_dependencies(tidemark_benchmarks tidemark)
