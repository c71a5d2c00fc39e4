#include "kernels/cuda/cuda_stream.h"

#include "kernels/cuda/fill_kernels.h"

namespace syncscope {
namespace {

void make_wait(cudaStream_t waiter, cudaStream_t awaited, cudaEvent_t event) {
  check(cudaEventRecord(event, awaited), "cudaEventRecord");
  check(cudaStreamWaitEvent(waiter, event), "cudaStreamWaitEvent");
}

}  // namespace

Duration CudaEvent::since(Event& start) {
  cudaEvent_t first = static_cast<CudaEvent&>(start).get();
  check(cudaEventSynchronize(get()), "cudaEventSynchronize");
  check(cudaEventSynchronize(first), "cudaEventSynchronize");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, first, get()), "cudaEventElapsedTime");
  // Events count whole nanoseconds; the float's other digits are noise that would be stored.
  return std::chrono::round<std::chrono::nanoseconds>(
      std::chrono::duration<double, std::milli>(milliseconds));
}

CudaStream::CudaStream(Blas& library, unsigned threads, cudaStream_t borrowed)
    : CudaLaunch(library, threads), owned_(borrowed ? nullptr : create_stream()) {
  stream = borrowed ? borrowed : owned_.get();
}

void CudaStream::record(Event& event) {
  check(cudaEventRecord(static_cast<CudaEvent&>(event).get(), stream), "cudaEventRecord");
}

void CudaStream::wait(Event& event) {
  check(cudaStreamWaitEvent(stream, static_cast<CudaEvent&>(event).get()), "cudaStreamWaitEvent");
}

void CudaStream::copy(void* to, const void* from, Bytes bytes) {
  check(cudaMemcpyAsync(to, from, bytes.count, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
}

void CudaStream::clear(void* memory, Bytes bytes) {
  check(cudaMemsetAsync(memory, 0, bytes.count, stream), "cudaMemsetAsync");
}

void CudaStream::synchronize() {
  check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
  check(cudaGetLastError(), "the launch");
}

void CudaStream::launch(const Kernel& kernel, const Operands& operands) {
  kernel.on_cuda(operands, *this);
}

void CudaStream::fill(void* memory, const Fill& fill, Size first, Size count) {
  launch_fill(memory, fill, first, count, stream);
}

cudaStream_t CudaStream::fork() {
  if (!beside_) {
    meeting_ = create_event(cudaEventDisableTiming);
    beside_ = create_stream();
  }
  make_wait(beside_.get(), stream, meeting_.get());
  return beside_.get();
}

void CudaStream::join() { make_wait(stream, beside_.get(), meeting_.get()); }

}  // namespace syncscope
