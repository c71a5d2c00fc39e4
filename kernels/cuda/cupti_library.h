#pragma once

#include <cupti.h>

#include <string>

// Calls a function of CUPTI, which is loaded at run time, with the header's types.
#define SYNCSCOPE_CUPTI(function) reinterpret_cast<decltype(&(function))>(cupti_function(#function))

// The arguments of one of its profiler's functions, which start with their size and a null.
#define SYNCSCOPE_PARAMS(Type, ...) (Type{Type##_STRUCT_SIZE, nullptr __VA_OPT__(, ) __VA_ARGS__})

namespace syncscope {

/// Whether the program may use the same CUPTI, as PyTorch does.
bool is_cupti_the_programs();

// These throw `unsupported`.
void* cupti_function(const char* name);
void check_cupti(CUptiResult result);
bool is_cupti_from_12_6();
std::string chip_of(int gpu);  ///< "GH100", once the profiler has been started.

}  // namespace syncscope
