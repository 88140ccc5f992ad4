cmake_minimum_required(VERSION 3.21)
project(tidemark VERSION 1.2.0 DESCRIPTION "Guards data pipelines with their own history" LANGUAGES C CXX)

option(TIDEMARK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TIDEMARK_INSTALL "Define what is installed and packaged" ${PROJECT_IS_TOP_LEVEL})
option(TIDEMARK_UNITY "Compile each folder as one file" ON)
option(TIDEMARK_FUZZER "Define the fuzzer, which needs Clang" OFF)
option(TIDEMARK_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG") # -O3 compiles slower, and the hot loops are DuckDB's and SQLite's.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

include(Unity)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

# Fused multiply-adds would round differently from machine to machine, and so move a value across a bound.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off $<$<BOOL:${TIDEMARK_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND TIDEMARK_UNITY)
  # It takes the united sources for headers, and loses track of std::optional's flag in what it then inlines.
  add_compile_options(-Wno-subobject-linkage -Wno-maybe-uninitialized)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC 12 warns falsely about "text" + std::string (its bug 105651).
endif()

if(SKBUILD) # pip may be building a fresh clone.
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/setup" --no-install COMMAND_ERROR_IS_FATAL ANY)
endif()

find_package(cctz REQUIRED)
find_package(CLI11 REQUIRED)
find_package(DuckDB 1.4.4 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
find_path(Mustache_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(NLopt REQUIRED)
find_package(pugixml REQUIRED)
find_package(RE2 REQUIRED)
find_package(Roaring REQUIRED)
find_package(Sodium REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
find_package(tsl-robin-map REQUIRED)
find_path(xxHash_INCLUDE_DIR xxhash.h REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
include(LazyLibraries)

add_subdirectory(src)
include(Licences)
if(SKBUILD)
  include(Wheel)
elseif(TIDEMARK_INSTALL)
  include(Packaging)
endif()

if(TIDEMARK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
