#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/device/device.h"
#include "core/device/instance.h"
#include "core/model/user_kernel.h"

namespace syncscope {

struct PythonName {
  std::string file;
  std::string name;
  std::string root;  ///< The folder that holds the file, or its outermost package.
};

/// A Python function that sets a case up, and returns the callable to time. With `inputs`, that one
/// makes the arguments, and this is a plain function of them.
struct Factory : PythonName {
  std::optional<PythonName> inputs;
};

/// Where a callable's framework puts its work.
struct Placement {
  std::optional<std::uintptr_t> stream = 0;  ///< CUDA's handle. None where it is kept private.
  std::optional<int> gpu;                    ///< If it is known to use one.
  bool is_profiled = false;                  ///< Its framework's own profiler is at work.
};

/// What the last `run` showed of Python's other threads.
enum class OtherThreads { none, present, finishing_its_work };

/// Its calls throw a PointError for a Python exception.
class Callable : public Instance {
 public:
  /// As `run`, with nothing around the call.
  virtual void call() = 0;
  /// Waits until the last call's work is queued, which some frameworks do on another thread.
  virtual void settle() = 0;
  /// It is known after the first call.
  virtual Placement placement() = 0;
  /// The size of the arrays on a GPU that the last `run` returned.
  virtual Bytes bytes_of_results() { return {}; }
  virtual OtherThreads other_threads() { return OtherThreads::none; }
};

struct MakeRequest {
  Coordinates arguments;
  std::optional<std::uint32_t> seed;  ///< For the global random generators, while it is made.
  /// Otherwise it is at a size that is never timed, where torch.compile is to run its code as it
  /// is.
  bool may_compile = true;
  Device& device;  ///< Arrays on other GPUs are left out.
};

/// The Python that this process runs inside.
class Interpreter : public Resource {
 public:
  /// Imports the factory function's file. Keywords of any name count as one parameter, "**". Throws
  /// InputError.
  virtual std::vector<KernelParameter> parameters_of(const Factory& factory) = 0;
  virtual std::unique_ptr<Callable> make(const Factory& factory, const MakeRequest& request) = 0;
};

}  // namespace syncscope
