#include "kernels/cuda/cuda_device.h"

#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "core/device/array_kernels.h"
#include "core/model/errors.h"
#include "kernels/cuda/array_launches.h"
#include "kernels/cuda/blas.h"
#include "kernels/cuda/cuda_stream.h"
#include "kernels/cuda/cupti_counters.h"
#include "kernels/cuda/cupti_tracer.h"
#include "kernels/cuda/gpu_survey.h"
#include "kernels/cuda/user_code.h"
#include "kernels/host/attached_tool.h"
#include "kernels/host/host_clock.h"
#include "kernels/host/host_memory.h"
#include "kernels/host/nvml.h"
#include "kernels/host/system_files.h"

namespace syncscope {
namespace {

class DeviceBuffer : public Buffer {
 public:
  explicit DeviceBuffer(Bytes bytes) : memory_(allocate_device_memory(bytes.count)) {}
  std::byte* data() const override { return static_cast<std::byte*>(memory_.get()); }

 private:
  DeviceMemory memory_;
};

class AsyncBuffer : public Buffer {
 public:
  AsyncBuffer(Bytes bytes, cudaMemPool_t pool, cudaStream_t stream) : stream_(stream) {
    check(cudaMallocFromPoolAsync(&memory_, bytes.count, pool, stream), "cudaMallocFromPoolAsync");
  }
  ~AsyncBuffer() override { static_cast<void>(cudaFreeAsync(memory_, stream_)); }

  std::byte* data() const override { return static_cast<std::byte*>(memory_); }

 private:
  cudaStream_t stream_;
  void* memory_ = nullptr;
};

class PinnedBuffer : public Buffer {
 public:
  PinnedBuffer(Bytes bytes, Bytes& total) : bytes_(bytes), total_(total) {
    require_room_to_pin(bytes, total, free_host_memory());
    memory_ = allocate_pinned_memory(bytes.count);
    total_.count += bytes.count;
  }
  ~PinnedBuffer() override { total_.count -= bytes_.count; }

  std::byte* data() const override { return static_cast<std::byte*>(memory_.get()); }

 private:
  Bytes bytes_;
  Bytes& total_;
  PinnedMemory memory_;
};

/// A kernel that watches a flag in pinned memory until the host sets it, or its time is up.
class CudaGate : public Gate {
 public:
  CudaGate(GateFlags& flags, Duration timeout) : flags_(flags), timeout_(timeout) {}

  void close(Stream& stream, Duration linger) override {
    // The SM's clock varies, and the linger need only be of about the right length.
    constexpr double kCyclesInAMicrosecond = 1500;
    flags_.open = 0;
    flags_.timed_out = 0;
    launch_gate(&flags_, static_cast<std::uint64_t>(timeout_.count() * 1000),
                static_cast<std::int64_t>(linger.count() * kCyclesInAMicrosecond),
                CudaStream::handle_of(stream));
  }

  void open() override { flags_.open = 1; }
  bool timed_out() override { return flags_.timed_out != 0; }

 private:
  volatile GateFlags& flags_;
  Duration timeout_;
};

class CudaArrayKernels : public ArrayKernels {
 public:
  explicit CudaArrayKernels(Stream& stream) : stream_(stream) {}

  ArrayStats survey(const ArrayView& array) override {
    ArrayStats stats;
    check(survey_on_gpu(array, CudaStream::handle_of(stream_), stats), "reading an array");
    return stats;
  }

  Difference compare(const ArrayView& actual, const ArrayView& expected,
                     const ComparisonRule& rule) override {
    Difference difference;
    check(compare_on_gpu(actual, expected, rule, CudaStream::handle_of(stream_), difference),
          "comparing the outputs");
    return difference;
  }

  void transform(const ArrayView& from, const ArrayView& to, const Transform& how) override {
    launch_transform(from, to, how, CudaStream::handle_of(stream_));
    stream_.synchronize();
  }

  void poison(const ArrayView& array) override {
    check(cudaMemsetAsync(array.data, kPoisonByte, array.count * size_of(array.scalar),
                          CudaStream::handle_of(stream_)),
          "cudaMemsetAsync");
    stream_.synchronize();
  }

 private:
  Stream& stream_;
};

class NvtxRange : public Resource {
 public:
  explicit NvtxRange(const std::string& name) { nvtxRangePushA(name.c_str()); }
  ~NvtxRange() override { nvtxRangePop(); }
};

/// Makes another GPU current for a while.
class GpuVisit : public Resource {
 public:
  GpuVisit(int gpu, int home) : home_(home) { check(cudaSetDevice(gpu), "cudaSetDevice"); }
  ~GpuVisit() override { static_cast<void>(cudaSetDevice(home_)); }

 private:
  int home_;
};

bool launches_block() {
  const char* const value = std::getenv("CUDA_LAUNCH_BLOCKING");
  return value && std::strtol(value, nullptr, 10) != 0;
}

class CudaDevice : public Device {
 public:
  CudaDevice(DeviceInfo info, int gpu)
      : info_(std::move(info)),
        gpu_(gpu),
        nvml_(Nvml::of_system(), pci_bus_id(gpu), gpu_uuid(gpu)) {
    check(cudaSetDevice(gpu), "cudaSetDevice");
    resident_threads_ = attribute(cudaDevAttrMultiProcessorCount) *
                        attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    shares_with_display_ = info_.has_watchdog || nvml_.drives_display();
  }

  const DeviceInfo& info() const override { return info_; }
  Duration now() override { return host_now(); }

  std::unique_ptr<Stream> make_stream() override {
    return std::make_unique<CudaStream>(blas_, resident_threads_);
  }

  std::unique_ptr<Event> make_event() override { return std::make_unique<CudaEvent>(); }

  std::unique_ptr<Buffer> allocate(MemoryKind kind, Bytes bytes) override {
    if (kind == MemoryKind::pageable) return allocate_pageable(bytes);
    if (kind == MemoryKind::pinned) return std::make_unique<PinnedBuffer>(bytes, pinned_);
    return std::make_unique<DeviceBuffer>(bytes);
  }

  std::unique_ptr<Buffer> allocate_async(Stream& stream, Bytes bytes) override {
    if (attribute(cudaDevAttrMemoryPoolsSupported) == 0)
      return Device::allocate_async(stream, bytes);
    if (!pool_) pool_ = create_pool(gpu_);
    return std::make_unique<AsyncBuffer>(bytes, pool_.get(), CudaStream::handle_of(stream));
  }

  std::unique_ptr<Buffer> allocate_on_gpu(int gpu, Bytes bytes) override {
    const GpuVisit visit(gpu, gpu_);
    for (int peer = 0; peer < info_.gpu_count; ++peer) {
      // It fails when it is on already or not possible; copies then go through the host.
      if (peer != gpu && cudaDeviceEnablePeerAccess(peer, 0) != cudaSuccess) {
        static_cast<void>(cudaGetLastError());
      }
    }
    return std::make_unique<DeviceBuffer>(bytes);
  }

  Bytes free_memory() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    // CUDA counts the page cache as taken, though the host gives it up.
    return attribute(cudaDevAttrIntegrated) != 0 ? std::max(Bytes{free}, free_host_memory())
                                                 : Bytes{free};
  }

  std::unique_ptr<Gate> make_gate() override {
    if (launches_block()) {
      throw PointError(Status::unsupported,
                       "CUDA_LAUNCH_BLOCKING is set, so the gated timers cannot queue work ahead");
    }
    if (!gate_flags_) gate_flags_ = allocate_pinned_memory(sizeof(GateFlags));
    // A closed gate freezes the screen of a GPU that also draws it.
    const std::chrono::milliseconds timeout(shares_with_display_ ? 5 : 50);
    return std::make_unique<CudaGate>(*static_cast<GateFlags*>(gate_flags_.get()), timeout);
  }

  std::unique_ptr<Graph> capture(Stream& stream, const std::function<void()>& enqueue) override {
    return capture_cuda_graph(stream, enqueue);
  }

  std::unique_ptr<Tracer> start_tracing(Tracing tracing) override {
    return start_cupti_tracer(tracing);
  }

  std::unique_ptr<ArrayKernels> make_array_kernels(Stream& stream) override {
    return std::make_unique<CudaArrayKernels>(stream);
  }

  std::unique_ptr<Counters> start_counters() override { return start_cupti_counters(gpu_); }

  std::unique_ptr<LineSampler> start_sampling(Duration longest) override {
    return start_cupti_sampler(gpu_, longest);
  }

  std::unique_ptr<Obstacle> obstruct(Obstruction obstruction, Duration longest) override {
    if (shares_with_display_)
      throw PointError(Status::unsupported, "it would freeze the display that this GPU drives");
    return make_cuda_obstacle(*this, obstruction, longest);
  }

  Size resident_threads() const override { return resident_threads_; }

  std::unique_ptr<LoadedKernel> load_kernel(const std::string& cubin,
                                            const std::string& symbol) override {
    runs_users_code_ = true;
    return load_cuda_kernel(cubin, symbol, gpu_);
  }

  std::unique_ptr<LoadedKernel> load_function(const std::string& library,
                                              const std::string& symbol) override {
    runs_users_code_ = true;
    return load_cuda_function(library, symbol);
  }

  std::unique_ptr<Stream> borrow_stream(std::uintptr_t handle) override {
    runs_users_code_ = true;
    return std::make_unique<CudaStream>(
        blas_, resident_threads_,
        handle != 0 ? std::bit_cast<cudaStream_t>(handle) : cudaStreamLegacy);
  }

  void release_kept_cache() override {
    // No built-in workload asks for lines to persist.
    if (runs_users_code_ && attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0)
      check(cudaCtxResetPersistingL2Cache(), "cudaCtxResetPersistingL2Cache");
  }
  void drain() override { check(cudaDeviceSynchronize(), "cudaDeviceSynchronize"); }

  void multiply(Stream& stream, const MatrixProduct& product) override {
    blas_.gemm(CudaStream::handle_of(stream), product);
  }

  void start_blas() override { blas_.start(); }
  std::optional<Sensors> read_sensors() override { return nvml_.sensors(); }

  Conditions read_conditions() override {
    return {.other_processes = std::max(0, nvml_.compute_processes() - 1),
            .drives_display = shares_with_display_,
            .launches_block = launches_block(),
            .attached_tool = attached_tool()};
  }

  Link read_link(const Buffer& host) override {
    Link link = read_pcie_link("/sys/bus/pci/devices/" + pci_bus_id(gpu_));
    // NVML asks the card, which knows its real link even in a virtual machine.
    const Link reported = nvml_.link();
    if (reported.trained.known()) link.trained = reported.trained;
    link.card = {std::max(link.card.generation, reported.card.generation),
                 std::max(link.card.width, reported.card.width)};
    link.other_bus = attribute(cudaDevAttrIntegrated) != 0 ? "shared memory" : reported.other_bus;
    link.memory_node = numa_node_of(host.data());
    return link;
  }

  std::unique_ptr<Resource> annotate(const std::string& name) override {
    return std::make_unique<NvtxRange>(name);
  }

 private:
  unsigned attribute(cudaDeviceAttr which) const {
    return static_cast<unsigned>(gpu_attribute(gpu_, which));
  }

  DeviceInfo info_;
  int gpu_;
  NvmlDevice nvml_;
  Blas blas_;
  PinnedMemory gate_flags_;
  PoolHandle pool_;
  Bytes pinned_;
  unsigned resident_threads_ = 0;
  bool shares_with_display_ = false;
  bool runs_users_code_ = false;
};

}  // namespace

std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info) {
  return std::make_unique<CudaDevice>(info, ordinal_of(info));
}

}  // namespace syncscope
