#include "kernels/cuda/cuda_gate.h"

#include "kernels/cuda/cuda_stream.h"

namespace syncscope {

void CudaGate::close(Stream& stream, Duration linger) {
  // The SM's clock varies, and the linger need only be of about the right length.
  constexpr double kCyclesInAMicrosecond = 1500;
  flags_.open = 0;
  flags_.timed_out = 0;
  launch_gate(&flags_, static_cast<std::uint64_t>(timeout_.count() * 1000),
              static_cast<std::int64_t>(linger.count() * kCyclesInAMicrosecond),
              CudaStream::handle_of(stream));
}

}  // namespace syncscope
