#pragma once

#include <functional>

#include "core/sources/cuda_file/compile_cache.h"

namespace syncscope {

/// Compiled files by their instance. The file as it stands is the instance with no name.
using CompiledInstances = std::map<std::string, std::shared_ptr<const CompiledFile>>;

/// One file, compiled one way, and the instances that are wanted of it.
struct Unit {
  Compilation compilation;  ///< With no instances.
  std::string fingerprint;
  CompiledInstances instances;  ///< Null for those that are yet to be compiled.
};

/// Compiles what the units lack, on every core. Reading a file's headers takes longer than most
/// instances do, so several share a run of nvcc; one that fails is still told from the others.
/// `on_progress` gets the count that is done, from one thread at a time. Throws as run_nvcc does,
/// but never a CompileError.
void compile_in_batches(std::vector<Unit>& units, const std::stop_token& stop,
                        const std::function<void(std::size_t)>& on_progress);

}  // namespace syncscope
