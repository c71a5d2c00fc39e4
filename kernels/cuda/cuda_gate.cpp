#include "kernels/cuda/cuda_gate.h"

#include "kernels/cuda/cuda_stream.h"

namespace syncscope {

void CudaGate::close(Stream& stream) {
  flags_.open = 0;
  flags_.timed_out = 0;
  launch_gate(&flags_, static_cast<std::uint64_t>(timeout_.count() * 1000),
              CudaStream::handle_of(stream));
}

}  // namespace syncscope
