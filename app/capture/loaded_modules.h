#pragma once

#include <cuda.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "core/io/capture_file.h"

namespace syncscope::capture {

struct LoadedCubin {
  std::string bytes;
  std::unordered_set<std::string_view> kernels;
  std::vector<std::string> variables;
  bool uses_heap = false;
  CUmodule module = nullptr;  ///< Null until that is known.
  std::optional<Compressed> compressed;
};

/// The code that the program has loaded. CUPTI does not say which cubin became which module, and
/// several may have kernels of one name, as Triton's do. Any thread may use it.
class LoadedModules {
 public:
  void note_load(std::uint32_t id, std::string_view cubin);
  void note_unload(std::uint32_t id);

  /// Around a call that loads one module, on its thread.
  static void before_load();
  void after_load(CUmodule module);

  /// Null if it is not known. Asking at a kernel's first launch keeps later answers unambiguous,
  /// since modules are loaded lazily.
  std::shared_ptr<LoadedCubin> cubin_of(CUmodule module, const std::string& symbol);

 private:
  std::mutex mutex_;
  std::map<std::uint32_t, std::shared_ptr<LoadedCubin>> cubins_;  ///< By CUPTI's ids.
};

}  // namespace syncscope::capture
