#include "base/lazy_library.hpp"

#include <dlfcn.h>

#include <string>

#include "tidemark/error.hpp"

namespace tidemark {

void* library_symbol(const char* library, const char* name) {
  void* handle = ::dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  void* address = handle == nullptr ? nullptr : ::dlsym(handle, name);
  if (address == nullptr)
    throw Error{{library}, std::string{"cannot load this library: "} + ::dlerror(), "install the package that has it"};
  return address;
}

}  // namespace tidemark
