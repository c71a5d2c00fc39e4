#pragma once

#include "spin.cuh"

/// A timer class, as harnesses have.
class EventTimer {
 public:
  explicit EventTimer(cudaStream_t stream = nullptr) : stream_(stream) {
    cudaEventCreate(&start_);
    cudaEventCreate(&stop_);
  }
  void start() { cudaEventRecord(start_, stream_); }
  void stop() { cudaEventRecord(stop_, stream_); }
  void wait() { cudaEventSynchronize(stop_); }
  void print() const {
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start_, stop_);
    std::printf("%.4f ms\n", milliseconds);
  }
  void finish() {
    stop();
    wait();
    print();
  }

 private:
  cudaStream_t stream_;
  cudaEvent_t start_, stop_;
};

inline cudaStream_t side_stream() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

/// A graph of a short kernel and a long one, which is launched on `second`.
inline cudaGraphExec_t capture_two(cudaStream_t stream, cudaStream_t second) {
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  spin<<<1, 1, 0, stream>>>(10);
  spin<<<1, 1, 0, second>>>(2000);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphLaunch(runnable, stream);
  cudaDeviceSynchronize();
  return runnable;
}
