#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/units.h"

namespace syncscope {

/// The family of the workloads that come from a plan's kernels.
inline constexpr const char* kUserCodeFamily = "Your kernels";

/// Stands for the file of callables that a running Python program hands over.
inline constexpr const char* kCallersFile = "<python>";

/// The workload of a plan's only captured launch.
inline constexpr const char* kCapturedName = "captured";
inline constexpr const char* kCaptureExtension = ".launch";

/// A .cu file and how to compile it, a Python file and what runs it, or a captured launch.
struct KernelSource {
  std::string file;
  std::vector<std::string> includes;
  std::vector<std::string> defines;
  std::vector<std::string> flags;
  // Only for its host functions.
  std::vector<std::string> sources;  ///< Further files to compile and link.
  std::vector<std::string> libraries;
  std::vector<std::string> library_folders;
  std::string setup;  ///< A function with no parameters, to call once before any other.

  std::string python;  ///< The interpreter of a Python file. Empty: the one on PATH.

  bool operator==(const KernelSource&) const = default;
};

/// One of the user's kernels or host functions in a plan. Its texts are expressions in the axes; an
/// empty one is guessed. In its name, its macros and its flags, "{TILE}" stands for that axis's
/// value.
struct KernelChoice {
  KernelSource source;
  std::string name;  ///< Empty: the file's only kernel. "negate<double>" makes that instance.
  std::string sizes;
  std::string grid;  ///< One, two or three extents, between commas.
  std::string block;
  std::string blocks;  ///< A list of block sizes, as a second axis.
  std::string shared;
  std::map<std::string, std::string> arguments;  ///< By name, or by position from 1.
  std::string bytes;
  std::string flops;
  std::string reference;  ///< Another kernel of the plan, whose outputs these must match.
  std::string tolerance;
  std::string title;  ///< For charts and tables. Empty: its name.

  std::string cluster;   ///< Blocks along x, y and z.
  bool is_call = false;  ///< Its name is a host function's, which makes its own launches.
  /// A Python function that gives a tuple of arguments. With it, `name` is a plain function of
  /// them. It may be "FILE.py:NAME".
  std::string inputs;
  /// The captured launch whose arguments and outputs it takes: a .launch file, or the file of
  /// another entry that is `from_main`.
  std::string capture;
  bool from_main = false;  ///< It stands for the launches that its file's program makes.
  std::vector<std::string> main_arguments;

  bool operator==(const KernelChoice&) const = default;
};

struct KernelParameter {
  std::string name;  ///< Empty where the source gives none.
  std::string type;  ///< With typedefs resolved: "float const*".
  Bytes size;
  bool is_struct = false;  ///< Passed by value.

  std::string preset;  ///< In Python: its default, as spelt.

  bool operator==(const KernelParameter&) const = default;
};

/// A kernel or a host function, as the compiler left it.
struct KernelInfo {
  std::string name;    ///< "ns::negate<double>"
  std::string symbol;  ///< Empty for a template that has no instance.
  std::vector<KernelParameter> parameters;
  Size registers = 0;
  Bytes spills;
  Bytes shared;           ///< Static shared memory.
  Size most_threads = 0;  ///< From its launch bounds; 0 with none.
  int dimensions = 1;     ///< How many of x, y and z its code reads.
  bool uses_dynamic_shared = false;
  std::vector<std::string> unset_constants;  ///< The __constant__ data that it reads as zeros.

  /// The same data by its symbol, with its whole size and the type of a pointer to it.
  std::vector<KernelParameter> constants;
  bool reads_grid_size = false;  ///< So it may stride, and suit any grid.
  bool has_flat_block = false;   ///< Its grid has two axes or three, and its block has one.
  bool is_cooperative = false;
  std::vector<Size> cluster;  ///< From __cluster_dims__.

  bool is_host = false;
  bool is_declared_only = false;  ///< Its types are as the source spells them.
  std::vector<std::string>
      launches;  ///< The kernels that it names, or the functions that it calls do.

  bool is_used_by_main = false;  ///< Of its own file.
  /// The host's global variables that it reads and leaves unset, with the functions that set each.
  std::map<std::string, std::vector<std::string>> unset_globals;
  bool operator==(const KernelInfo&) const = default;
};

struct KernelListing {
  std::string file;
  std::vector<KernelInfo> kernels;
  /// The symbol of each instance, as the user named it.
  std::map<std::string, std::string> instances;
  bool debug = false;
  std::string architecture;  ///< What it was compiled for: "sm_90".
  std::string fingerprint;   ///< Of the sources and of how they were compiled.

  /// The compiler's messages on each instance that did not compile.
  std::map<std::string, std::string> failures;

  std::vector<KernelInfo> functions;  ///< The host functions that give the GPU work.

  bool operator==(const KernelListing&) const = default;
};

inline bool is_python_file(std::string_view name) {
  return name.ends_with(".py") || name == kCallersFile;
}
inline bool is_python(const KernelChoice& choice) { return is_python_file(choice.source.file); }

inline bool is_capture_file(std::string_view name) { return name.ends_with(kCaptureExtension); }
inline bool is_kernel_file(std::string_view name) {
  return name.ends_with(".cu") || name.ends_with(".cuh") || is_python_file(name) ||
         is_capture_file(name);
}
/// Whether it runs on the arguments of a program's own launch.
inline bool uses_capture(const KernelChoice& choice) {
  return choice.from_main || !choice.capture.empty() || is_capture_file(choice.source.file);
}

/// "ref.cu:softmax" has both, and "ns::softmax" only a name.
struct FileAndName {
  std::string file;
  std::string name;
};
FileAndName split_file_and_name(std::string_view text);

/// Whether `reference` means this kernel: it is its name, the end of its path or "FILE:NAME".
bool is_referred_to(const KernelChoice& kernel, std::string_view reference);
std::string file_name_of(const KernelChoice& choice);

/// With absolute paths, where a relative one counts from `folder`.
KernelSource anchored(KernelSource source, const std::filesystem::path& folder);

/// The same for a choice, with the files that fill its buffers.
KernelChoice anchored_choice(KernelChoice choice, const std::filesystem::path& folder);

/// A pointer's text is "LENGTH:FILL", and either half may be left out.
struct BufferText {
  std::string length;
  std::string fill;
};
BufferText split_buffer_text(std::string_view text);

inline bool is_array_file(std::string_view fill) { return fill.ends_with(".npy"); }

}  // namespace syncscope
