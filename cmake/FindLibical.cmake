# Defines Libical::ical, with only the C library of the several that libical installs.
find_path(Libical_INCLUDE_DIR libical/ical.h)
find_library(Libical_LIBRARY ical)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Libical REQUIRED_VARS Libical_LIBRARY Libical_INCLUDE_DIR)

if(Libical_FOUND AND NOT TARGET Libical::ical)
  add_library(Libical::ical UNKNOWN IMPORTED)
  set_target_properties(Libical::ical PROPERTIES
    IMPORTED_LOCATION "${Libical_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${Libical_INCLUDE_DIR}")
endif()
