#pragma once

#include <array>

#include "core/model/user_kernel.h"

namespace syncscope {

// To the compiler and its cache a host function is an instance whose name starts with "call ".

inline std::string call_of(std::string_view function) { return "call " + std::string(function); }
inline bool is_call(std::string_view instance) { return instance.starts_with("call "); }
inline std::string_view function_in(std::string_view call) { return call.substr(5); }
inline std::string instance_name(const KernelChoice& choice) {
  return choice.is_call ? call_of(choice.name) : choice.name;
}

/// For each call the library has an empty kernel of this template, whose arguments are the call's
/// number and the type, size and kind of each parameter.
inline constexpr std::string_view kEntryMarker = "syncscope_entry";

inline std::string entry_symbol(std::size_t index) {
  return "syncscope_call_" + std::to_string(index);
}

/// The functions that the library has its own versions of.
inline constexpr std::array kWrappedFunctions{"__cudaPushCallConfiguration", "cudaDeviceReset",
                                              "cudaSetDevice", "exit"};

/// What follows the user's file in a library: an entry for each call, and one for the setup.
/// Throws InputError.
std::string library_source(const std::vector<std::string>& calls, const std::string& setup);

inline constexpr const char* kPythonModule = "syncscope_launchers";

/// The same for a module of PyTorch's, in which the functions are f0, f1 and so on.
std::string python_module_source(const std::vector<std::string>& functions,
                                 const std::string& setup);

}  // namespace syncscope
