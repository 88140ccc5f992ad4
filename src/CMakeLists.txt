include("${PROJECT_SOURCE_DIR}/cmake/PageFiles.cmake")
tidemark_embed_page("${CMAKE_CURRENT_SOURCE_DIR}/front/report/web")

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/front/cli/[^/]*$")
add_library(tidemark_parts STATIC ${library_sources})
tidemark_unite(tidemark_parts)
set_target_properties(tidemark_parts PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(tidemark_parts PRIVATE -fno-semantic-interposition)
target_include_directories(tidemark_parts PUBLIC "${PROJECT_SOURCE_DIR}/include" . PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(tidemark_parts SYSTEM PRIVATE "${Mustache_INCLUDE_DIR}" "${xxHash_INCLUDE_DIR}")
target_compile_definitions(tidemark_parts PUBLIC TIDEMARK_VERSION="${PROJECT_VERSION}")
target_compile_definitions(tidemark_parts PRIVATE TIDEMARK_DUCKDB_VERSION="v${DuckDB_VERSION}")
target_link_libraries(tidemark_parts PRIVATE
  tidemark_lazy tsl::robin_map zstd::libzstd_shared
  cctz::cctz DuckDB::duckdb Eigen3::Eigen fmt::fmt Iconv::Iconv
  nlohmann_json::nlohmann_json pugixml::pugixml RE2::re2 Roaring::roaring Sodium::sodium SQLite::SQLite3 Threads::Threads ZLIB::ZLIB
  $<IF:$<TARGET_EXISTS:NLopt::nlopt>,NLopt::nlopt,NLopt::nlopt_cxx>
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# Shared, so that a program which uses it needs none of our dependencies' headers. It exports the public API alone.
add_library(tidemark_library SHARED $<TARGET_OBJECTS:tidemark_parts>)
add_library(tidemark::tidemark ALIAS tidemark_library)
set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
set_target_properties(tidemark_library PROPERTIES OUTPUT_NAME tidemark EXPORT_NAME tidemark LINK_DEPENDS "${exports}"
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}) # Public structs may gain members.
target_include_directories(tidemark_library INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(tidemark_library INTERFACE cxx_std_20)
target_link_libraries(tidemark_library PRIVATE tidemark_parts)
target_link_options(tidemark_library PRIVATE "LINKER:--version-script=${exports}")

# The commands are a library too, so that tests can run them in process.
file(GLOB command_sources CONFIGURE_DEPENDS front/cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tidemark_commands STATIC ${command_sources})
tidemark_unite(tidemark_commands)
target_link_libraries(tidemark_commands PUBLIC tidemark_parts fmt::fmt Threads::Threads PRIVATE CLI11::CLI11)

add_executable(tidemark front/cli/main.cpp)
# DuckDB comes first, since the loader looks for its 20,000 symbols in each library before it.
target_link_libraries(tidemark PRIVATE DuckDB::duckdb tidemark_commands)
set_target_properties(tidemark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
