# A package carries the licence of each library whose code is in it.

# Those that are compiled in, each by one of its headers.
set(compiled_in CLI/CLI.hpp Eigen/Core fmt/core.h kainjow/mustache.hpp nlohmann/json.hpp tsl/robin_map.h xxhash.h)

# `bundled` is the folder of the shared libraries that travel with the program. It is read at the time of installing.
function(tidemark_install_licences folder bundled)
  cmake_path(GET DuckDB_LIBRARY PARENT_PATH duckdb_folder)
  install(FILES "${duckdb_folder}/LICENSE" DESTINATION "${folder}" RENAME duckdb OPTIONAL)
  install(CODE "
    set(prefix \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\")
    file(GLOB libraries RELATIVE \"\${prefix}/${bundled}\" \"\${prefix}/${bundled}/*.so.*\")
    execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/scripts/copy-licences\" \"\${prefix}/${folder}\" ${compiled_in} \${libraries}
      COMMAND_ERROR_IS_FATAL ANY)")
endfunction()
