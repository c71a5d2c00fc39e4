#pragma once

#include <cuda.h>

#include <string>

#include "core/model/errors.h"
#include "core/os/shared_library.h"

// A function of the driver, with the header's type and in the header's version.
#define SYNCSCOPE_DRIVER(function) SYNCSCOPE_DRIVER_VERSION(function)
#define SYNCSCOPE_DRIVER_VERSION(function) need_driver_call<decltype(function)>(#function)

namespace syncscope {

/// A function of the driver, which acts on the context that the runtime has made current. Null
/// where the driver is too old for it.
template <class Function>
Function* find_driver_call(const char* name) {
  static const SharedLibrary driver{"libcuda.so.1"};
  return driver.find<Function>(name);
}

template <class Function>
Function* need_driver_call(const char* name) {
  if (auto* const function = find_driver_call<Function>(name)) return function;
  throw PointError(Status::unsupported, std::string("the NVIDIA driver has no ") + name);
}

/// cuCtxWaitEvent and cuCtxRecordEvent, which headers before CUDA 12.5 lack.
using ContextCall = CUresult(CUcontext, CUevent);

}  // namespace syncscope
