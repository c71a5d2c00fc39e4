#pragma once

#include <dlfcn.h>

#include <string>

namespace syncscope {

/// A library that may be missing. It is never unloaded, since NVIDIA's keep threads of their own.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::string& file) : handle_(dlopen(file.c_str(), RTLD_LAZY)) {}
  /// As dlopen gave it.
  explicit SharedLibrary(void* handle) : handle_(handle) {}

  /// Null when the library or the function is missing.
  template <class Function>
  Function* find(const char* name) const {
    return handle_ ? reinterpret_cast<Function*>(dlsym(handle_, name)) : nullptr;
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace syncscope
