#include "tests/support/user_kernels.h"

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "core/device/loaded_kernel.h"
#include "core/engine/child_run.h"
#include "core/model/errors.h"
#include "core/model/symbols.h"
#include "core/sources/cuda_file/nvcc.h"
#include "core/sources/cuda_file/value_type.h"
#include "kernels/cpu/cpu_device.h"
#include "kernels/cpu/cpu_stream.h"
#include "kernels/fill.h"
#include "tests/support/captures.h"

namespace syncscope {
namespace {

float pretend_element(const ElementFill& fill, Size index) {
  if (fill.kind == FillKind::huge) return index % 2 == 0 ? 1e15F : -2e15F;
  return fill.kind == FillKind::random ? std::bit_cast<float>(random_float_bits(fill.seed, index))
                                       : static_cast<float>(fill.value);
}

/// Of the kernel that is running.
thread_local LoadedKernel* running_kernel = nullptr;

/// Each takes (float* out, const float* in, int n).
class PretendKernel : public LoadedKernel {
 public:
  explicit PretendKernel(std::string symbol) : symbol_(std::move(symbol)) {}

  Size resident_blocks(const LaunchShape&) const override { return 8; }
  Size most_threads() const override { return 512; }
  double configure(const LaunchShape&) override { return 0.5; }

  std::byte* address_of(const std::string& symbol) override { return variables_[symbol].data(); }

  void launch(Stream& stream, const LaunchShape& shape, void** arguments) override {
    if (symbol_.starts_with("_Z") && pretend_bodies().contains(symbol_))
      return queue(stream, shape, arguments);
    stream.synchronize();
    if (const auto body = pretend_bodies().find(symbol_); body != pretend_bodies().end())
      return body->second(shape, arguments);
    float* const out = *static_cast<float**>(arguments[0]);
    const float* const in = *static_cast<float**>(arguments[1]);
    const int n = *static_cast<int*>(arguments[2]);
    const int end = symbol_ == "unbounded" ? static_cast<int>(shape.grid[0] * shape.block[0]) : n;
    for (int i = 0; i < end; ++i) out[i] = symbol_ == "nearly" ? in[i] * 1.00001F : in[i];
    if (symbol_ == "slips") out[n - 1] += 0.01F;
    if (symbol_ == "underruns") out[-2] = 0;
    if (symbol_ == "creeps" && ++launches_ > 2) out[n] = 0;
    if (symbol_ == "crashes" && n == 20)
      throw PointError(Status::failed, "an illegal address", PointError::Reach::device);
    // The second is the instance tuned<7>.
    if ((symbol_ == "hangs" || symbol_.starts_with("_Z5tunedILi7E")) && n >= 20)
      std::this_thread::sleep_for(std::chrono::minutes(10));
  }

  void fill(Stream& stream, void* memory, const ElementFill& fill,
            const FillExtent& extent) override {
    stream.synchronize();
    for (Size i = 0; i < extent.count * extent.copies; ++i)
      static_cast<float*>(memory)[i / extent.count * extent.stride + i % extent.count] =
          pretend_element(fill, i % extent.count);
  }

  Changes changes_in(Stream& stream, const void* memory, const ElementFill& fill,
                     Size count) override {
    stream.synchronize();
    Changes changes;
    for (Size i = 0; i < count; ++i) {
      const float value = static_cast<const float*>(memory)[i];
      if (value == pretend_element(fill, i)) continue;
      ++changes.count;
      changes.end = i + 1;
      changes.hash += random_bits(std::bit_cast<std::uint32_t>(value), i);
      changes.weight += std::abs(value);
    }
    return changes;
  }

 private:
  /// A C++ symbol tells the sizes of the arguments, so they can be copied, and the launch need not
  /// wait.
  void queue(Stream& stream, const LaunchShape& shape, void** arguments) {
    std::vector<std::uint64_t> words;
    for (const std::string& type : demangle_symbol(symbol_).types)
      std::memcpy(&words.emplace_back(), *arguments++, type.ends_with('*') ? 8 : 4);
    dynamic_cast<CpuStream&>(stream).queue()->push([this, shape, words]() mutable {
      std::vector<void*> values;
      values.reserve(words.size());
      for (std::uint64_t& word : words) values.push_back(&word);
      running_kernel = this;
      pretend_bodies().at(symbol_)(shape, values.data());
    });
  }

  std::string symbol_;
  int launches_ = 0;
  std::map<std::string, std::array<std::byte, 64>> variables_;
};

struct PretendGraph : Graph {
  explicit PretendGraph(std::function<void()> work) : enqueue(std::move(work)) {}
  std::size_t nodes() const override { return 0; }
  void launch(Stream&) override { enqueue(); }

  std::function<void()> enqueue;
};

class PretendGpu : public CpuDevice {
 public:
  explicit PretendGpu(DeviceInfo info) : pretended_(std::move(info)) {}

  const DeviceInfo& info() const override { return pretended_; }
  Size resident_threads() const override { return std::getenv(kPretendSteadyTimes) ? 2048 : 0; }
  std::unique_ptr<Graph> capture(Stream&, const std::function<void()>& enqueue) override {
    return std::make_unique<PretendGraph>(enqueue);
  }
  std::unique_ptr<LoadedKernel> load_kernel(const std::string&,
                                            const std::string& symbol) override {
    return std::make_unique<PretendKernel>(symbol);
  }

  std::unique_ptr<LoadedKernel> load_function(const std::string&,
                                              const std::string& symbol) override {
    return std::make_unique<PretendKernel>(symbol);
  }

 private:
  DeviceInfo pretended_;
};

}  // namespace

const char* const kPretendKernels = R"(
#define KERNEL(name) extern "C" __global__ void name(float* out, const float* in, int n) {}
KERNEL(copies) KERNEL(slips) KERNEL(crashes) KERNEL(hangs)
)";

std::map<std::string, PretendBody>& pretend_bodies() {
  static std::map<std::string, PretendBody> bodies;
  return bodies;
}

std::byte* pretend_variable(const std::string& symbol) {
  return running_kernel->address_of(symbol);
}

void serve_if_pretend_child() {
  if (!std::getenv(kPretendChild)) return;
  add_captured_kernels();
  PretendGpuBackend backend;
  serve_order(backend, [] { return 0; });
  std::_Exit(0);
}

bool has_nvcc() {
  try {
    return !find_nvcc().empty();
  } catch (const InputError&) {
    return false;
  }
}

KernelScratch::KernelScratch() {
  if (const char* const old = std::getenv("XDG_CACHE_HOME")) old_cache_ = old;
  setenv("XDG_CACHE_HOME", (path() / "cache").c_str(), 1);
}

KernelScratch::~KernelScratch() {
  old_cache_ ? setenv("XDG_CACHE_HOME", old_cache_->c_str(), 1) : unsetenv("XDG_CACHE_HOME");
}

KernelInfo kernel_with(const std::vector<std::string>& parameters, const std::string& symbol) {
  KernelInfo kernel{.name = symbol, .symbol = symbol};
  for (const std::string& text : parameters) {
    KernelParameter parameter{text.substr(text.rfind(' ') + 1), text.substr(0, text.rfind(' '))};
    const ValueType type = value_type_of(parameter);
    parameter.is_struct = type.pointers == 0 && !type.scalar;
    parameter.size = {type.pointers == 0 && type.scalar ? type.bytes() : 8};
    kernel.parameters.push_back(parameter);
  }
  return kernel;
}

Survey PretendGpuBackend::survey() {
  return {
      .devices = {{.id = "cuda:0", .name = "Pretend GPU", .is_gpu = true, .cache = {64 * kKi}}}};
}

std::unique_ptr<Device> PretendGpuBackend::open(const DeviceInfo& device) {
  return std::make_unique<PretendGpu>(device);
}

std::vector<std::string> PretendGpuBackend::child_command() const {
  return {"env", std::string(kPretendChild) + "=1",
          std::filesystem::read_symlink("/proc/self/exe")};
}

}  // namespace syncscope
