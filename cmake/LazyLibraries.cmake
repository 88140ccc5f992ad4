# The C libraries that are loaded only when a run needs them; see src/base/lazy_library.hpp.
# Defines tidemark_lazy, which has their headers and a TIDEMARK_LIB<NAME> for each, and lazy_packages for Debian.
add_library(tidemark_lazy INTERFACE)
target_link_libraries(tidemark_lazy INTERFACE ${CMAKE_DL_LIBS})

function(tidemark_lazy_library name header)
  find_path(${name}_HEADERS "${header}" PATH_SUFFIXES ${ARGN} REQUIRED)
  find_library(${name}_FILE "${name}" PATH_SUFFIXES ${ARGN} REQUIRED)
  file(REAL_PATH "${${name}_FILE}" file)
  if(NOT file MATCHES "(lib${name}\\.so\\.([0-9]+))[.0-9]*$")
    message(FATAL_ERROR "${file} is no shared library with a version")
  endif()
  string(TOUPPER "${name}" macro)
  target_compile_definitions(tidemark_lazy INTERFACE "TIDEMARK_LIB${macro}=\"${CMAKE_MATCH_1}\"")
  target_include_directories(tidemark_lazy SYSTEM INTERFACE "${${name}_HEADERS}")
  set(lazy_packages "${lazy_packages}, lib${name}${CMAKE_MATCH_2}" PARENT_SCOPE)
endfunction()

tidemark_lazy_library(avro avro.h)
tidemark_lazy_library(curl curl/curl.h)
tidemark_lazy_library(ical libical/ical.h)
tidemark_lazy_library(mariadb mariadb_version.h mariadb mysql)
tidemark_lazy_library(pq libpq-fe.h postgresql)
tidemark_lazy_library(zip zip.h)
