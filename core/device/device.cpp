#include "core/device/device.h"

#include <fmt/format.h>

#include "core/device/counters.h"
#include "core/device/loaded_kernel.h"
#include "core/model/errors.h"

namespace syncscope {
namespace {

PointError lacks(const Device& device, std::string_view feature) {
  return {Status::unsupported, fmt::format("the {} has no {}", device.info().name, feature)};
}

}  // namespace

void Stream::wait(Event&) {
  throw PointError(Status::unsupported, "this stream cannot wait for an event");
}

void Device::pause(Duration length) {
  for (const Duration end = now() + length; now() < end;) {
  }
}

std::unique_ptr<Buffer> Device::allocate_async(Stream&, Bytes) {
  throw lacks(*this, "stream-ordered allocator");
}

std::unique_ptr<Gate> Device::make_gate() { throw lacks(*this, "gate"); }

std::unique_ptr<Graph> Device::capture(Stream&, const std::function<void()>&) {
  throw lacks(*this, "CUDA graphs");
}

std::vector<Duration> Tracer::unexplained_waits_in(const std::function<void()>&) {
  throw PointError(Status::unsupported, "this profiler cannot tell whether it records all work");
}

std::unique_ptr<Tracer> Device::start_tracing(Tracing) { throw lacks(*this, "CUPTI profiler"); }

std::unique_ptr<Counters> Device::start_counters() { throw lacks(*this, "hardware counters"); }

std::unique_ptr<LineSampler> Device::start_sampling(Duration) {
  throw lacks(*this, "hardware counters");
}

std::unique_ptr<Obstacle> Device::obstruct(Obstruction, Duration) { throw lacks(*this, "SMs"); }

std::unique_ptr<Buffer> Device::allocate_on_gpu(int, Bytes) { throw lacks(*this, "peer GPUs"); }

std::unique_ptr<LoadedKernel> Device::load_kernel(const std::string&, const std::string&) {
  throw lacks(*this, "way to run a CUDA kernel");
}

std::unique_ptr<LoadedKernel> Device::load_function(const std::string&, const std::string&) {
  throw lacks(*this, "way to run a CUDA function");
}

void Device::multiply(Stream&, const MatrixProduct&) { throw lacks(*this, "cuBLAS"); }

}  // namespace syncscope
