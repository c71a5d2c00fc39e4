#include "core/audit/callers.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/os/symbols.h"

namespace syncscope::audit {
namespace {

using Words = std::initializer_list<std::string_view>;

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool begins_with_any(std::string_view text, Words words) {
  return std::ranges::any_of(words, [&](auto word) { return text.starts_with(word); });
}

bool holds_any(std::string_view text, Words words) {
  return std::ranges::any_of(words, [&](auto word) { return text.find(word) != text.npos; });
}

/// Libraries that read the clock only because their caller asked for the time.
bool passes_on_reads(std::string_view module) {
  return begins_with_any(
      last_part(module),
      {"libc.so", "libstdc++", "libc++", "libgomp", "libomp", "libiomp", "libgfortran", "libnvf",
       "libboost_chrono", "libboost_timer", "libasan", "libtsan", "libmpi.", "libopen-pal"});
}

bool is_library_frame(const ProcessTrace& process, const Frame& frame) {
  const std::string& file = process.names[frame.file];
  if (frame.module == 0) {
    return file.empty() || begins_with_any(file, {"<frozen", "<timeit-src>"}) ||
           holds_any(file,
                     {"/site-packages/", "/dist-packages/", "/lib/python3", "/lib64/python3"});
  }
  if (is_library_module(process.names[frame.module])) return true;
  if (holds_any(file, {"/include/c++/", "/usr/include/", "/include/cuda", "/include/crt/",
                       "/include/thrust/", "/include/cub/", "/include/cccl/"}))
    return true;
  return file.empty() && begins_with_any(process.names[frame.function], {"std::", "_start"});
}

/// The CUDA runtime is usually linked into the program, where only its names tell it apart.
bool is_runtime_function(std::string_view function) {
  if (function.starts_with("cudaError ")) function.remove_prefix(function.find(' ') + 1);
  return begins_with_any(
      function, {"cudaLaunch", "cudaGraphLaunch", "cudaMemcpy", "cudaMemset", "cudaMalloc",
                 "cudaFree", "cudaDeviceSync", "cudaStreamSync", "cudaEventSync", "cudaStreamQuery",
                 "cudaEventQuery", "__cuda", "cudart::", "libcudart_static", "__device_stub_",
                 "__wrapper__device_stub_", "void __wrapper__device_stub_"});
}

}  // namespace

bool is_library_module(std::string_view path) {
  const std::string_view file = last_part(path);
  if (begins_with_any(
          file, {"python2",     "python3",     "libpython",         "libtorch",  "libc10",
                 "libcuda.",    "libcudart",   "libcupti",          "libcublas", "libcudnn",
                 "libcufft",    "libcusolver", "libcusparse",       "libcurand", "libnccl",
                 "libnvidia",   "libnvrtc",    "libnvinfer",        "libtbb",    "libopenblas",
                 "libjemalloc", "libtcmalloc", "libsyncscope-audit"}) ||
      file == "python" || passes_on_reads(path))
    return true;
  return file.find(".so") != file.npos &&
         (begins_with_any(path, {"/usr/lib", "/lib", "/usr/local/cuda"}) ||
          holds_any(path, {"/site-packages/", "/dist-packages/", "/lib-dynload/", "conda"}));
}

Site reading_frames(const ProcessTrace& process, SiteId site) {
  const Site& frames = process.sites[site];
  const auto reader = std::ranges::find_if(
      frames, [&](const Frame& frame) { return !passes_on_reads(process.names[frame.module]); });
  if (reader == frames.end()) return {};
  // timeit reads the clock in code of its own, but for whoever called it.
  if (is_library_frame(process, *reader) && process.names[reader->file] != "<timeit-src>")
    return {};
  Site own;
  std::copy_if(reader, frames.end(), std::back_inserter(own),
               [&](const Frame& frame) { return !is_library_frame(process, frame); });
  return own;
}

std::string calling_place(const ProcessTrace& process, SiteId site) {
  const Site& frames = process.sites[site];
  const auto function = [&](const Frame& frame) -> std::string_view {
    return process.names[frame.function];
  };
  // Just outside the outermost frame of the runtime, or the innermost frame if there is none.
  auto caller = std::find_if(frames.rbegin(), frames.rend(), [&](const Frame& frame) {
                  return frame.module != 0 && is_runtime_function(function(frame));
                }).base();
  // A kernel has a host function of its own name, which calls the stub.
  if (caller != frames.begin() && frames.end() - caller > 1) {
    const std::string_view stub = function(*(caller - 1));
    const std::string_view name = bare_name(function(*caller));
    if (holds_any(stub, {"device_stub_"}) && !name.empty() &&
        (holds_any(stub, {fmt::format("{}{}", name.size(), name)}) ||
         bare_name(stub).ends_with(fmt::format("stub_{}", name))))
      ++caller;
  }
  const auto own = std::find_if(
      caller, frames.end(), [&](const Frame& frame) { return !is_library_frame(process, frame); });
  if (own != frames.end()) return place_of(process, *own);
  const auto framework = std::find_if(caller, frames.end(), [&](const Frame& frame) {
    return !begins_with_any(last_part(process.names[frame.module]), {"libcupti", "libcuda"});
  });
  if (framework == frames.end() || framework->module == 0) return "an unknown place";
  return std::string(last_part(process.names[framework->module]));
}

std::string place_of(const ProcessTrace& process, const Frame& frame) {
  if (frame.file != 0)
    return fmt::format("{}:{}", last_part(process.names[frame.file]), frame.line);
  std::string address =
      fmt::format("{}+{:#x}", last_part(process.names[frame.module]), frame.offset);
  if (frame.function == 0) return address;
  return fmt::format("{} ({})", short_name(process.names[frame.function]), address);
}

std::set<std::string> own_sources(const ProcessTrace& process) {
  std::set<NameId> seen{0};
  std::set<std::string> files;
  for (const Site& site : process.sites) {
    for (const Frame& frame : site) {
      if (seen.insert(frame.file).second && !is_library_frame(process, frame))
        files.insert(process.names[frame.file]);
    }
  }
  return files;
}

std::string short_name(std::string_view function) {
  constexpr std::size_t kLongestArguments = 48;
  if (function.find_first_of("(<") == function.npos) return std::string(function);
  const std::string_view bare = bare_name(function);
  if (bare.empty()) return std::string(function.substr(0, kLongestArguments));
  const std::string_view rest = function.substr(bare.data() + bare.size() - function.data());
  if (!rest.starts_with('<')) return std::string(bare);
  int depth = 0;
  for (std::size_t i = 0; i < std::min(rest.size(), kLongestArguments); ++i) {
    depth += rest[i] == '<' ? 1 : rest[i] == '>' ? -1 : 0;
    if (depth == 0) return fmt::format("{}{}", bare, rest.substr(0, i + 1));
  }
  return fmt::format("{}<…>", bare);
}

}  // namespace syncscope::audit
