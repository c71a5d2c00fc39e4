#pragma once

// A made-up GPU on a virtual clock, behind the calls of CUDA and of CUPTI. A kernel runs only if it
// is given a body for the host. A program that is linked with it can be audited and captured from
// end to end, with the same times always.

#include <cuda.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <string_view>

namespace simulated {

using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds kMicrosecond = 1000;
inline constexpr int kCacheBytes = 40 << 20;

Nanoseconds now();
/// The host is busy, or asleep, until then.
void pass_until(Nanoseconds time, bool is_asleep = false);
inline void pass(Nanoseconds length) { pass_until(now() + length); }

struct Kernel;

struct Activity {
  enum class Kind { kernel, upload, download, copy, fill };

  Kind kind = Kind::kernel;
  const char* name = nullptr;
  Nanoseconds length = 0;
  std::size_t bytes = 0;
  bool is_pageable = false;
  CUlaunchConfig shape{};
  const Kernel* code = nullptr;
  void* argument = nullptr;  ///< For a graph, which keeps only that of a kernel that takes an int*.
};

/// Runs `body` between CUPTI's two callbacks for the call.
int traced_call(std::string_view name, const void* arguments, const std::function<int()>& body,
                const char* symbol = nullptr);
/// These belong to the call that is running.
void trace_work(const Activity& activity, Nanoseconds start, std::uint32_t stream);
void trace_module(std::string_view cubin);

/// Laid out as CUPTI's structs of arguments are.
template <class A = int, class B = int, class C = int, class D = int>
struct Arguments {
  A a{};
  B b{};
  C c{};
  D d{};
};
template <class... Types>
Arguments(Types...) -> Arguments<Types...>;

inline CUcontext only_context() {
  static char context = 0;
  return reinterpret_cast<CUcontext>(&context);
}

/// Its address serves as a CUkernel, and that of `function` as the CUfunction.
struct Kernel {
  std::string name;
  const std::string_view* cubin = nullptr;
  std::function<void(void**)> body;
  const Kernel* function = nullptr;
};

void load(const Kernel& kernel);
extern "C" CUresult simulated_variable(CUdeviceptr* address, std::size_t* bytes, CUmodule module,
                                       const char* name);
/// Without the callbacks.
CUresult launch(const Kernel& kernel, const CUlaunchConfig& config, void** arguments);
/// When all that is queued has ended.
void record_on_all_streams(CUevent event);

CUgraph capture_of(CUstream stream);

enum class Memory { unknown, device, pinned, managed };
Memory memory_at(const void* address);
/// From there to the end of its allocation.
std::size_t bytes_from(const void* address);

void launch_graph(CUgraphExec runnable, CUstream stream);

}  // namespace simulated

struct CUgraphNode_st : simulated::Activity {
  CUgraphNode origin = nullptr;  ///< In the graph that this one is a clone of.
  bool is_removed = false;
  void* parameter = nullptr;
};

/// It serves as its own executable graph too. Each node follows the one before it.
struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};
