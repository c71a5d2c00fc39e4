#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <string>

namespace syncscope {

/// A library that may be missing. It is never unloaded, since NVIDIA's keep threads of their own.
class SharedLibrary {
 public:
  explicit SharedLibrary(std::initializer_list<std::string> candidates) {
    for (const std::string& candidate : candidates) {
      if (!handle_) handle_ = dlopen(candidate.c_str(), RTLD_LAZY | RTLD_LOCAL);
    }
  }

  static bool is_loaded(const char* file) {
    return dlopen(file, RTLD_LAZY | RTLD_NOLOAD) != nullptr;
  }

  /// Null when the library or the function is missing.
  template <class Function>
  Function* find(const char* name) const {
    return handle_ ? reinterpret_cast<Function*>(dlsym(handle_, name)) : nullptr;
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace syncscope
