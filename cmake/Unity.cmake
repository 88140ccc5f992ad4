# Compiles each folder's sources as one file. Most of a small file's cost is the standard headers, so this halves a clean
# build and the linter's run. In return, the private names of one folder must differ.
function(tidemark_unite target)
  if(NOT TIDEMARK_UNITY)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()
