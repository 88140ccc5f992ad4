file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
add_library(tidemark_library STATIC ${library_sources})
tidemark_unite(tidemark_library)
add_library(tidemark::tidemark ALIAS tidemark_library)
set_target_properties(tidemark_library PROPERTIES OUTPUT_NAME tidemark)
target_include_directories(tidemark_library PUBLIC "${PROJECT_SOURCE_DIR}/include" PRIVATE .)
target_compile_definitions(tidemark_library PRIVATE TIDEMARK_VERSION="${PROJECT_VERSION}")
target_compile_features(tidemark_library PUBLIC cxx_std_20)
target_link_libraries(tidemark_library PRIVATE
  cctz::cctz CURL::libcurl DuckDB::duckdb Eigen3::Eigen fmt::fmt Iconv::Iconv MariaDB::client nlohmann_json::nlohmann_json
  PostgreSQL::PostgreSQL pugixml::pugixml SQLite::SQLite3 Threads::Threads ZLIB::ZLIB
  $<IF:$<TARGET_EXISTS:NLopt::nlopt>,NLopt::nlopt,NLopt::nlopt_cxx>
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)

# The commands are a library too, so that tests can run them in process.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tidemark_commands STATIC ${command_sources})
tidemark_unite(tidemark_commands)
target_include_directories(tidemark_commands PUBLIC .)
target_compile_definitions(tidemark_commands PRIVATE TIDEMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tidemark_commands PUBLIC tidemark_library fmt::fmt Threads::Threads PRIVATE CLI11::CLI11)

add_executable(tidemark cli/main.cpp)
target_link_libraries(tidemark PRIVATE tidemark_commands)
set_target_properties(tidemark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
