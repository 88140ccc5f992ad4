#pragma once

#include <atomic>

namespace tidemark {

/// Loads the library, unless it is loaded. Throws Error if it is not installed.
[[nodiscard]] void* library_symbol(const char* library, const char* name);

/// Stands for a C function of a library that most runs never need, and loads that on its first call. Linked as usual,
/// these libraries and theirs would make a small night a quarter slower.
template <class Function>
class LazyFunction {
 public:
  constexpr LazyFunction(const char* library, const char* name) : library_{library}, name_{name} {}

  /// Implicit, so that it is called and passed as the function is.
  operator Function*() const {
    if (address_ == nullptr) address_ = library_symbol(library_, name_);
    return reinterpret_cast<Function*>(address_.load());
  }

 private:
  const char* library_;
  const char* name_;
  mutable std::atomic<void*> address_ = nullptr;
};

}  // namespace tidemark

/// In namespace tidemark, where it hides the function of that name. One that is forgotten fails to link.
// NOLINTBEGIN(bugprone-macro-parentheses): it is a name, and no expression.
#define TIDEMARK_LAZY(library, function) \
  inline constinit LazyFunction<decltype(::function)> function { library, #function }
// NOLINTEND(bugprone-macro-parentheses)
