#include "core/trace/callers.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "core/model/symbols.h"
#include "core/trace/libraries.h"

namespace syncscope::trace {
namespace {

using Words = std::initializer_list<std::string_view>;

bool begins_with_any(std::string_view text, Words words) {
  return std::ranges::any_of(words, [&](auto word) { return text.starts_with(word); });
}

/// The CUDA runtime is usually linked into the program, where only its names tell it apart.
bool is_runtime_function(std::string_view function) {
  if (function.starts_with("cudaError ")) function.remove_prefix(function.find(' ') + 1);
  return begins_with_any(function, {"cudaLaunch",
                                    "cudaGraph",
                                    "cudaHost",
                                    "cudaMemcpy",
                                    "cudaMemset",
                                    "cudaMalloc",
                                    "cudaFree",
                                    "cudaDeviceSync",
                                    "cudaStreamSync",
                                    "cudaEventSync",
                                    "cudaStreamQuery",
                                    "cudaEventQuery",
                                    "cudaEventRecord",
                                    "cudaEventElapsedTime",
                                    "__cuda",
                                    "cudart::",
                                    "libcudart_static",
                                    "__device_stub_",
                                    "__wrapper__device_stub_",
                                    "void __wrapper__device_stub_"});
}

/// Code from a string is the program's under `python -c`, and else what a library has generated.
bool is_own_frame(const ProcessTrace& process, const Frame& frame, std::span<const Frame> stack) {
  const auto is_string = [&](const Frame& one) { return process.names[one.file] == "<string>"; };
  return !is_library_frame(process, frame) && (!is_string(frame) || is_string(stack.back()));
}

/// Just outside the outermost frame of the runtime, or the innermost frame if there is none.
Site::const_iterator past_runtime(const ProcessTrace& process, const Site& frames) {
  return std::find_if(frames.rbegin(), frames.rend(),
                      [&](const Frame& frame) {
                        return frame.module != 0 &&
                               is_runtime_function(process.names[frame.function]);
                      })
      .base();
}

/// Of a library's frames, the one that the program called. contextlib only passes a call on.
const Frame* called_frame(const ProcessTrace& process, std::span<const Frame> library) {
  const auto called = std::find_if(library.rbegin(), library.rend(), [&](const Frame& frame) {
    return last_part(process.names[frame.file]) != "contextlib.py";
  });
  return called == library.rend() ? nullptr : &*called;
}

/// The same, and past a kernel's host function, which has the kernel's name and calls its stub.
Site::const_iterator past_stubs(const ProcessTrace& process, const Site& frames) {
  const auto function = [&](const Frame& frame) -> std::string_view {
    return process.names[frame.function];
  };
  const auto caller = past_runtime(process, frames);
  if (caller == frames.begin() || frames.end() - caller <= 1) return caller;
  const std::string_view stub = function(*(caller - 1));
  const std::string_view name = bare_name(function(*caller));
  const bool is_kernel = has_piece(stub, {"device_stub_"}) && !name.empty() &&
                         (has_piece(stub, {fmt::format("{}{}", name.size(), name)}) ||
                          bare_name(stub).ends_with(fmt::format("stub_{}", name)));
  return is_kernel ? caller + 1 : caller;
}

Location calling_location(const ProcessTrace& process, SiteId site) {
  const Site& frames = process.sites[site];
  const auto caller = past_stubs(process, frames);
  const auto own = std::find_if(caller, frames.end(), [&](const Frame& frame) {
    return is_own_frame(process, frame, frames);
  });
  if (own != frames.end()) return location_of(process, *own);
  const auto framework = std::find_if(caller, frames.end(), [&](const Frame& frame) {
    return !is_cuda_module(process.names[frame.module]);
  });
  if (framework != frames.end() && framework->module == 0 && framework->file != 0)
    return location_of(process, *framework);
  if (framework == frames.end() || framework->module == 0) return {kUnknownLocation};
  return {std::string(last_part(process.names[framework->module]))};
}

}  // namespace

Site own_frames_of(const ProcessTrace& process, std::span<const Frame> frames) {
  Site own;
  std::ranges::copy_if(frames, std::back_inserter(own),
                       [&](const Frame& frame) { return is_own_frame(process, frame, frames); });
  return own;
}

Site calling_frames(const ProcessTrace& process, SiteId site) {
  const Site& frames = process.sites[site];
  return own_frames_of(process, {past_stubs(process, frames), frames.end()});
}

std::span<const Frame> library_frames(const ProcessTrace& process, SiteId site) {
  const Site& frames = process.sites[site];
  return {frames.begin(), std::ranges::find_if_not(frames, [&](const Frame& frame) {
            return !is_own_frame(process, frame, frames);
          })};
}

Site source_lines_of(Site frames) {
  for (Frame& frame : frames) {
    if (frame.module != 0 && frame.file != 0) frame.offset = 0;
  }
  return frames;
}

Site clock_read_frames(const ProcessTrace& process, SiteId site) {
  const Site& frames = process.sites[site];
  const auto reader = std::ranges::find_if(
      frames, [&](const Frame& frame) { return !passes_on_reads(process.names[frame.module]); });
  if (reader == frames.end()) return {};
  if (is_library_frame(process, *reader)) {
    const Frame* const called = called_frame(process, library_frames(process, site));
    if (!called || !is_timing_frame(process, *called) || !is_timing_frame(process, *reader))
      return {};
  }
  return own_frames_of(process, {reader, frames.end()});
}

Site recording_frames(const ProcessTrace& process, const Call& record) {
  const Site& frames = process.sites[record.site];
  const auto caller = std::find_if(
      past_runtime(process, frames), frames.end(),
      [&](const Frame& frame) { return !is_cuda_module(process.names[frame.module]); });
  if (caller != frames.end() && caller->module != 0 &&
      !is_library_module(process.names[caller->module]))
    return own_frames_of(process, {caller, frames.end()});
  const SiteId script = process.operands[record.operands].script;
  // An autotuner times with the same events, but for its own ends.
  if (std::ranges::any_of(process.sites[script],
                          [&](const Frame& frame) { return is_autotuner_frame(process, frame); }))
    return {};
  if (const Frame* const called = called_frame(process, library_frames(process, script));
      called && !is_timing_frame(process, *called) &&
      !process.names[called->function].starts_with("record"))
    return {};
  return own_frames_of(process, process.sites[script]);
}

bool is_recorded_by_library(const ProcessTrace& process, const Call& record) {
  constexpr std::size_t kFramesOfABinding = 4;
  const Site& frames = process.sites[record.site];
  const std::span<const Frame> callers(
      std::find_if(
          past_runtime(process, frames), frames.end(),
          [&](const Frame& frame) { return !is_cuda_module(process.names[frame.module]); }),
      frames.end());
  return !callers.empty() && is_library_module(process.names[callers.front().module]) &&
         process.operands[record.operands].script == 0 &&
         std::ranges::none_of(
             callers.first(std::min(callers.size(), kFramesOfABinding)),
             [&](const Frame& frame) { return is_interpreter(process.names[frame.module]); });
}

const Location& CallingLocations::of(SiteId site) {
  Location& location = known_[site];
  if (location.text.empty()) location = calling_location(process_, site);
  return location;
}

Location location_of(const ProcessTrace& process, const Frame& frame) {
  if (frame.file != 0) {
    const std::string& path = process.names[frame.file];
    const auto label = process.file_labels.find(frame.file);
    return {fmt::format("{}:{}",
                        label != process.file_labels.end() ? std::string_view(label->second)
                                                           : last_part(path),
                        frame.line),
            path, static_cast<int>(frame.line)};
  }
  std::string address =
      fmt::format("{}+{:#x}", last_part(process.names[frame.module]), frame.offset);
  if (frame.function == 0) return {address};
  return {fmt::format("{} ({})", short_name(process.names[frame.function]), address)};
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

}  // namespace syncscope::trace
