#pragma once

#include <string_view>

#include "core/trace/trace.h"

namespace syncscope::trace {

// Which code is the program's own, by whole names of files and folders.

bool has_piece(std::string_view text, std::initializer_list<std::string_view> pieces);
std::string_view last_part(std::string_view path);

bool is_installed_package(std::string_view path);
/// Of the system, the C++ library or the CUDA Toolkit.
bool is_system_header(std::string_view path);
/// Whether a module belongs to the system, CUDA, an interpreter or an installed package.
bool is_library_module(std::string_view path);
/// The driver, the runtime, CUPTI or the audit: what lies between a CUDA call and its record.
bool is_cuda_module(std::string_view path);
bool is_interpreter(std::string_view path);
/// A library that reads the clock only because its caller asked for the time.
bool passes_on_reads(std::string_view path);
bool is_library_frame(const ProcessTrace& process, const Frame& frame);

// These are of frames in installed Python packages.

/// One that times its caller's code, as timeit, do_bench and pytest-benchmark do.
bool is_timing_frame(const ProcessTrace& process, const Frame& frame);
bool is_progress_bar_frame(const ProcessTrace& process, const Frame& frame);
/// One that compiles kernels while the program runs.
bool is_compiler_frame(const ProcessTrace& process, const Frame& frame);
bool is_autotuner_frame(const ProcessTrace& process, const Frame& frame);
/// One that is on the stack only while code is compiled or tuned, and not when that code runs.
bool is_compiling_frame(const ProcessTrace& process, const Frame& frame);
bool is_loader_frame(const ProcessTrace& process, const Frame& frame);
/// One that waits for the GPU with no CUDA call, since another thread makes that.
bool is_waiting_frame(const ProcessTrace& process, const Frame& frame);

/// "numpy" or "libcudnn", for a library's frame.
std::string package_of(const ProcessTrace& process, const Frame& frame);
/// It runs a function once, to record its operations instead of running them.
bool is_tracing_frame(const ProcessTrace& process, const Frame& frame);
bool is_profiler_frame(const ProcessTrace& process, const Frame& frame);

}  // namespace syncscope::trace
