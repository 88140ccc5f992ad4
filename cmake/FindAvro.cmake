# Defines Avro::avro, the C library. Debian's package has no CMake files of its own.
find_path(Avro_INCLUDE_DIR avro.h)
find_library(Avro_LIBRARY avro)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Avro REQUIRED_VARS Avro_LIBRARY Avro_INCLUDE_DIR)
if(Avro_FOUND AND NOT TARGET Avro::avro)
  add_library(Avro::avro UNKNOWN IMPORTED)
  set_target_properties(Avro::avro PROPERTIES
    IMPORTED_LOCATION "${Avro_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${Avro_INCLUDE_DIR}")
endif()
