# What goes into the Python wheel beside the package's own code: the program, and the libraries that it is linked to.
set_target_properties(tidemark PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS tidemark RUNTIME_DEPENDENCY_SET linked RUNTIME DESTINATION tidemark/bin)
# Those of the C and C++ runtimes, and zlib, are on any system that has a Python.
install(RUNTIME_DEPENDENCY_SET linked DESTINATION tidemark/lib
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|z)\\.so")
tidemark_install_licences(tidemark/licences tidemark/lib)
