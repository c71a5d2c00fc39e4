#include "tests/support/faulty_backend.h"

#include "core/model/errors.h"
#include "kernels/cpu/cpu_stream.h"

namespace syncscope {
namespace {

/// A resource of the real device, whose making and whose calls can fail.
template <class Real>
class Faulty {
 protected:
  Faulty(FaultyBackend& backend, std::unique_ptr<Real> real)
      : backend_(backend), token_(backend.token()), real_(std::move(real)) {
    backend.count_call();
  }

  Real& counted() const {
    backend_.count_call();
    return *real_;
  }

  FaultyBackend& backend_;
  std::shared_ptr<void> token_;
  std::unique_ptr<Real> real_;
};

struct FaultyEvent : Event, Faulty<Event> {
  FaultyEvent(FaultyBackend& backend, std::unique_ptr<Event> real)
      : Faulty(backend, std::move(real)) {}
  static Event& real_of(Event& event) { return *dynamic_cast<FaultyEvent&>(event).real_; }
  Duration since(Event& start) override { return counted().since(real_of(start)); }
};

struct FaultyBuffer : Buffer, Faulty<Buffer> {
  FaultyBuffer(FaultyBackend& backend, std::unique_ptr<Buffer> real)
      : Faulty(backend, std::move(real)) {}
  std::byte* data() const override { return real_->data(); }
};

struct FaultyStream : KernelStream, Faulty<Stream> {
  FaultyStream(FaultyBackend& backend, std::unique_ptr<Stream> real)
      : Faulty(backend, std::move(real)) {}
  void record(Event& event) override { counted().record(FaultyEvent::real_of(event)); }
  void copy(void* to, const void* from, Bytes bytes) override { counted().copy(to, from, bytes); }
  void clear(void* memory, Bytes bytes) override { counted().clear(memory, bytes); }
  void synchronize() override {
    // As on a GPU, a wait that reports an error has still waited.
    real_->synchronize();
    backend_.count_call();
  }
  void launch(const Kernel& kernel, const Operands& operands) override {
    dynamic_cast<KernelStream&>(counted()).launch(kernel, operands);
  }
  void fill(void* memory, const Fill& fill, Size first, Size count) override {
    dynamic_cast<KernelStream&>(counted()).fill(memory, fill, first, count);
  }
};

struct FaultyDevice : Device, Faulty<Device> {
  FaultyDevice(FaultyBackend& backend, std::unique_ptr<Device> real)
      : Faulty(backend, std::move(real)) {}
  const DeviceInfo& info() const override { return real_->info(); }
  Duration now() override { return real_->now(); }
  std::unique_ptr<Stream> make_stream() override {
    return std::make_unique<FaultyStream>(backend_, real_->make_stream());
  }
  std::unique_ptr<Event> make_event() override {
    return std::make_unique<FaultyEvent>(backend_, real_->make_event());
  }
  std::unique_ptr<Buffer> allocate(MemoryKind kind, Bytes bytes) override {
    return std::make_unique<FaultyBuffer>(backend_, real_->allocate(kind, bytes));
  }
  Bytes free_memory() override { return counted().free_memory(); }
};

}  // namespace

void FaultyBackend::count_call() {
  const int call = calls_++;
  if (sticky_ ? has_failed() : call == failing_call_)
    throw PointError(Status::failed, "injected",
                     sticky_ ? PointError::Reach::device : PointError::Reach::point);
}

std::unique_ptr<Device> FaultyBackend::open(const DeviceInfo& device) {
  return std::make_unique<FaultyDevice>(*this, real_.open(device));
}

}  // namespace syncscope
