find_package(Catch2 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER test_sources EXCLUDE REGEX "/tests/(bench|fuzz|package/consumer|stand_in_driver)/[^/]*$")
add_executable(tidemark_tests ${test_sources})
tidemark_unite(tidemark_tests)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(tidemark_tests PRIVATE .)
target_compile_definitions(tidemark_tests PRIVATE TIDEMARK_ROOT="${PROJECT_SOURCE_DIR}" TIDEMARK_PROGRAM="$<TARGET_FILE:tidemark>")
add_dependencies(tidemark_tests tidemark)
target_compile_options(tidemark_tests PRIVATE -O0) # The code under test is optimised; the tests would only build slower.
target_link_libraries(tidemark_tests PRIVATE tidemark_commands OpenSSL::SSL rapidcheck SQLite::SQLite3 ZLIB::ZLIB)
if(Catch2_VERSION VERSION_LESS 3)
  target_link_libraries(tidemark_tests PRIVATE Catch2::Catch2)
else()
  target_link_libraries(tidemark_tests PRIVATE Catch2::Catch2WithMain)
endif()

add_library(tidemark_stand_in_driver MODULE stand_in_driver/driver.cpp)
target_link_libraries(tidemark_stand_in_driver PRIVATE DuckDB::duckdb)
target_compile_definitions(tidemark_stand_in_driver PRIVATE TIDEMARK_TRANSLATOR="${CMAKE_CURRENT_SOURCE_DIR}/stand_in_driver/translate.py")
target_compile_definitions(tidemark_tests PRIVATE TIDEMARK_STAND_IN_DRIVER="$<TARGET_FILE:tidemark_stand_in_driver>")
add_dependencies(tidemark_tests tidemark_stand_in_driver)

add_test(NAME tidemark_tests COMMAND tidemark_tests)

# scripts/fuzz and package/run build these in their own ways. Here they are only kept compiling, and linted.
add_library(tidemark_other_tests OBJECT EXCLUDE_FROM_ALL fuzz/parsers.cpp package/consumer/main.cpp)
target_include_directories(tidemark_other_tests PRIVATE .)
target_link_libraries(tidemark_other_tests PRIVATE tidemark_commands)

if(TIDEMARK_FUZZER)
  add_executable(tidemark_fuzzer fuzz/parsers.cpp support/packed_files.cpp support/parsers.cpp support/table_laws.cpp)
  target_include_directories(tidemark_fuzzer PRIVATE .)
  target_link_libraries(tidemark_fuzzer PRIVATE tidemark_parts fmt::fmt ZLIB::ZLIB)
  target_link_options(tidemark_fuzzer PRIVATE -fsanitize=fuzzer)
endif()

add_subdirectory(bench)
