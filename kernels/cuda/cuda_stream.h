#pragma once

#include "kernels/cuda/handles.h"
#include "kernels/cuda/launch.h"
#include "kernels/kernel_stream.h"

namespace syncscope {

class CudaEvent : public Event {
 public:
  Duration since(Event& start) override;
  cudaEvent_t get() const { return event_.get(); }

 private:
  EventHandle event_ = create_event();
};

class CudaStream : public KernelStream, private CudaLaunch {
 public:
  /// With none to borrow, it makes a non-blocking one.
  CudaStream(Blas& library, unsigned threads, cudaStream_t borrowed = nullptr);

  void record(Event& event) override;
  void wait(Event& event) override;
  void copy(void* to, const void* from, Bytes bytes) override;
  void clear(void* memory, Bytes bytes) override;
  void synchronize() override;
  void launch(const Kernel& kernel, const Operands& operands) override;
  void fill(void* memory, const Fill& fill, Size first, Size count) override;

  static cudaStream_t handle_of(Stream& any) { return static_cast<CudaStream&>(any).stream; }

 private:
  cudaStream_t fork() override;
  void join() override;

  StreamHandle owned_;
  StreamHandle beside_;
  EventHandle meeting_;
};

}  // namespace syncscope
