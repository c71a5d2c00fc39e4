#pragma once

#include <cupti.h>
#ifdef SYNCSCOPE_HAVE_COUNTERS
#include <cupti_profiler_host.h>
#include <cupti_profiler_target.h>
#endif

#include <string>

// Calls a function of CUPTI, which is loaded at run time, with the header's types.
#define SYNCSCOPE_CUPTI(function) reinterpret_cast<decltype(&(function))>(cupti_function(#function))

// The arguments of one of its profiler's functions, which start with their size and a null.
#define SYNCSCOPE_PARAMS(Type, ...) \
  (Type{kOldestSize<Type, Type##_STRUCT_SIZE>, nullptr __VA_OPT__(, ) __VA_ARGS__})

namespace syncscope {

/// CUPTI takes a struct of an older version, and refuses one of a newer. PyTorch may bring an older
/// CUPTI than the build's, so the structs that have grown since CUDA 12.6 end where they did then.
template <class Type, std::size_t kSize>
inline constexpr std::size_t kOldestSize = kSize;

#ifdef SYNCSCOPE_HAVE_COUNTERS
// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression)
#define SYNCSCOPE_ENDED_WITH(Type, member) \
  template <std::size_t kSize>             \
  inline constexpr std::size_t kOldestSize<Type, kSize> = CUPTI_PROFILER_STRUCT_SIZE(Type, member)
SYNCSCOPE_ENDED_WITH(CUpti_Profiler_GetCounterAvailability_Params, pCounterAvailabilityImage);
SYNCSCOPE_ENDED_WITH(CUpti_Profiler_Host_GetMetricProperties_Params, metricType);
SYNCSCOPE_ENDED_WITH(CUpti_Profiler_Host_Initialize_Params, pHostObject);
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)
#endif

/// Whether the program may use the same CUPTI, as PyTorch does.
bool is_cupti_the_programs();

// These throw `unsupported`.
void* cupti_function(const char* name);
void check_cupti(CUptiResult result);
bool is_cupti_from_12_6();
std::string chip_of(int gpu);  ///< "GH100", once the profiler has been started.

}  // namespace syncscope
