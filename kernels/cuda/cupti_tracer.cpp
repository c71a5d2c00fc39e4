#include "kernels/cuda/cupti_tracer.h"

#include "core/model/errors.h"
#include "kernels/host/attached_tool.h"

#ifdef SYNCSCOPE_CUPTI_FOLDER

#include <cupti.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>
#include <set>
#include <utility>

#include "kernels/cuda/cupti_call_tracer.h"
#include "kernels/cuda/cupti_inbox.h"
#include "kernels/cuda/cupti_library.h"
#include "kernels/cuda/cupti_records.h"
#include "kernels/host/host_clock.h"

namespace syncscope {
namespace {

constexpr const char* kOtherProfiler = "another profiler, such as torch.profiler, is using CUPTI";
constexpr std::array kCuptiCallKinds{CUPTI_ACTIVITY_KIND_RUNTIME, CUPTI_ACTIVITY_KIND_DRIVER};

/// CUPTI's callbacks take no context, and may come from a thread of its own.
struct Delivery {
  std::mutex mutex;
  CuptiInbox inbox;
  std::set<std::uint8_t*> lent;
  bool is_disturbed = false;  ///< Another profiler has started meanwhile, perhaps with its clock.

  static Delivery& get() {
    static Delivery delivery;
    return delivery;
  }
};

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 64 * kKi;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *most_records = 0;
  Delivery& delivery = Delivery::get();
  const std::lock_guard lock(delivery.mutex);
  delivery.lent.insert(*buffer);
}

void CUPTIAPI read_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t, std::size_t filled) {
  // Before the lock: this takes one of CUPTI's, under which it asks for buffers.
  std::size_t dropped = 0;
  SYNCSCOPE_CUPTI(cuptiActivityGetNumDroppedRecords)(context, stream, &dropped);
  std::vector<const CUpti_Activity*> records;
  auto* const next_record = SYNCSCOPE_CUPTI(cuptiActivityGetNextRecord);
  for (CUpti_Activity* record = nullptr; next_record(buffer, filled, &record) == CUPTI_SUCCESS;)
    records.push_back(record);

  Delivery& delivery = Delivery::get();
  const std::lock_guard lock(delivery.mutex);
  if (delivery.lent.erase(buffer) == 0) {
    delivery.is_disturbed = true;
    return;
  }
  for (const CUpti_Activity* record : records) delivery.inbox.add(record);
  if (dropped > 0) delivery.inbox.has_lost_work = true;
  std::free(buffer);
}

CuptiInbox take_inbox() {
  Delivery& delivery = Delivery::get();
  const std::lock_guard lock(delivery.mutex);
  if (delivery.is_disturbed) throw PointError(Status::unsupported, kOtherProfiler);
  return std::exchange(delivery.inbox, {});
}

/// Before CUDA 12.6, finalising crashed programs that have graphs of their own.
bool may_finalize() { return !is_cupti_the_programs() || is_cupti_from_12_6(); }

/// A subscription says nothing of that: torch.profiler keeps one when it is idle, or in newer
/// versions never takes one. But CUPTI traces kernels in one of two ways at a time, so it refuses
/// the other way while a profiler is at work.
bool is_profiler_at_work() {
  const CUptiResult result = SYNCSCOPE_CUPTI(cuptiActivityEnable)(CUPTI_ACTIVITY_KIND_KERNEL);
  if (result == CUPTI_SUCCESS) SYNCSCOPE_CUPTI(cuptiActivityDisable)(CUPTI_ACTIVITY_KIND_KERNEL);
  return result == CUPTI_ERROR_NOT_COMPATIBLE;
}

/// CUPTI allows one subscriber. It slows every launch until it is finalised, even when disabled.
class Subscription : public Resource {
 public:
  Subscription() {
    const CUptiResult result = SYNCSCOPE_CUPTI(cuptiSubscribe)(&handle_, on_launched_code, this);
    is_borrowed_ =
        result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED && attached_tool().empty();
    if (!is_borrowed_) check_cupti(result);
    if (is_profiler_at_work()) {
      if (!is_borrowed_) unsubscribe_(handle_);
      throw PointError(Status::unsupported, kOtherProfiler);
    }
  }

  ~Subscription() override {
    static_cast<void>(cudaDeviceSynchronize());
    for (const CUpti_ActivityKind kind : kinds_) disable_(kind);
    flush_(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    if (is_borrowed_) return;
    unsubscribe_(handle_);
    if (may_finalize_) finalize_();
  }

  static inline std::weak_ptr<Subscription> current;

  /// A test launch may trace while a whole pass does.
  static std::shared_ptr<Subscription> shared() {
    auto held = current.expired() ? std::make_shared<Subscription>() : current.lock();
    current = held;
    return held;
  }

  /// Takes CUPTI's buffers. The first tracer drops what earlier profilers left in them.
  void take_buffers() {
    check_cupti(SYNCSCOPE_CUPTI(cuptiActivityRegisterCallbacks)(lend_buffer, read_buffer));
    if (!kinds_.empty()) return;
    flush_(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    std::size_t dropped = 0;
    SYNCSCOPE_CUPTI(cuptiActivityGetNumDroppedRecords)(nullptr, 0, &dropped);
    Delivery& delivery = Delivery::get();
    const std::lock_guard lock(delivery.mutex);
    delivery.is_disturbed = false;
  }

  /// False if it was enabled already.
  bool enable(CUpti_ActivityKind kind) {
    if (std::ranges::count(kinds_, kind) > 0) return false;
    check_cupti(SYNCSCOPE_CUPTI(cuptiActivityEnable)(kind));
    kinds_.push_back(kind);
    return true;
  }

  void disable(CUpti_ActivityKind kind) {
    disable_(kind);
    std::erase(kinds_, kind);
  }

  void show_code(CubinReader reader) {
    if (is_borrowed_) return;
    reader_ = reader;
    check_cupti(SYNCSCOPE_CUPTI(cuptiEnableCallback)(1, handle_, CUPTI_CB_DOMAIN_RESOURCE,
                                                     CUPTI_CBID_RESOURCE_MODULE_PROFILED));
  }

  void flush() { check_cupti(flush_(0)); }

 private:
  static void CUPTIAPI on_launched_code(void* untyped, CUpti_CallbackDomain domain,
                                        CUpti_CallbackId, const void* details) {
    if (domain != CUPTI_CB_DOMAIN_RESOURCE) return;
    auto& self = *static_cast<Subscription*>(untyped);
    const auto* const module = static_cast<const CUpti_ModuleResourceData*>(
        static_cast<const CUpti_ResourceData*>(details)->resourceDescriptor);
    const std::lock_guard lock(self.mutex_);
    if (module && module->pCubin && self.shown_.insert(module->moduleId).second)
      self.reader_({module->pCubin, module->cubinSize});
  }

  // Looked up now, because a destructor must not throw.
  decltype(&cuptiActivityDisable) disable_ = SYNCSCOPE_CUPTI(cuptiActivityDisable);
  decltype(&cuptiActivityFlushAll) flush_ = SYNCSCOPE_CUPTI(cuptiActivityFlushAll);
  decltype(&cuptiUnsubscribe) unsubscribe_ = SYNCSCOPE_CUPTI(cuptiUnsubscribe);
  decltype(&cuptiFinalize) finalize_ = SYNCSCOPE_CUPTI(cuptiFinalize);
  bool may_finalize_ = may_finalize();
  bool is_borrowed_ = false;
  CUpti_SubscriberHandle handle_ = nullptr;
  std::vector<CUpti_ActivityKind> kinds_;
  CubinReader reader_ = nullptr;
  std::mutex mutex_;
  std::set<std::uint32_t> shown_;
};

struct ClockPair {
  Duration host{};
  std::uint64_t stamp = 0;
};

/// The closest of a few tries, since a thread can lose its core between the two.
ClockPair read_both_clocks() {
  auto* const timestamp = SYNCSCOPE_CUPTI(cuptiGetTimestamp);
  ClockPair closest;
  Duration least = Duration::max();
  for (int attempt = 0; attempt < 4; ++attempt) {
    ClockPair pair{host_now()};
    check_cupti(timestamp(&pair.stamp));
    const Duration gap = host_now() - pair.host;
    if (gap < least) closest = pair;
    least = std::min(least, gap);
  }
  return closest;
}

Duration length_of_a_count(const ClockPair& from, const ClockPair& to) {
  return (to.host - from.host) /
         static_cast<double>(std::max<std::uint64_t>(to.stamp - from.stamp, 1));
}

/// torch.profiler gives CUPTI a clock that counts the processor's cycles, and leaves it there.
bool counts_nanoseconds(const ClockPair& origin) {
  ClockPair now = origin;
  while (now.host < origin.host + std::chrono::microseconds(20)) now = read_both_clocks();
  return std::abs(length_of_a_count(origin, now) / std::chrono::nanoseconds(1) - 1) < 0.03;
}

class CuptiTracer : public Tracer {
 public:
  explicit CuptiTracer(Tracing tracing) {
    subscription_->take_buffers();
    for (const CUpti_ActivityKind kind : kCuptiWorkKinds) subscription_->enable(kind);
    if (tracing == Tracing::work_and_calls) {
      for (const CUpti_ActivityKind kind : kCuptiCallKinds) subscription_->enable(kind);
    }
    origin_ = read_both_clocks();
    counts_nanoseconds_ = counts_nanoseconds(origin_);
    take_inbox();  // Whatever an earlier tracer left.
  }

  std::vector<TracedWork> collect() override {
    subscription_->flush();
    last_ = take_inbox();
    if (last_.has_lost_work)
      throw PointError(Status::unsupported, "CUPTI dropped some of its records, or their times");
    return last_.work(clock());
  }

  std::vector<TracedCall> calls() const override { return last_.calls(); }

  std::vector<Duration> unexplained_waits_in(const std::function<void()>& action) override {
    std::vector<CUpti_ActivityKind> added;
    const std::shared_ptr<void> undo(nullptr, [&](void*) {
      for (const CUpti_ActivityKind kind : added) subscription_->disable(kind);
    });
    collect();
    for (const CUpti_ActivityKind kind : kCuptiCallKinds) {
      if (subscription_->enable(kind)) added.push_back(kind);
    }
    action();
    collect();
    return last_.unexplained_waits(clock());
  }

 private:
  CuptiClock clock() const {
    CuptiClock clock{origin_.host, origin_.stamp};
    if (!counts_nanoseconds_) clock.unit = length_of_a_count(origin_, read_both_clocks());
    return clock;
  }

  std::shared_ptr<Subscription> subscription_ = Subscription::shared();
  CuptiInbox last_;
  ClockPair origin_;
  bool counts_nanoseconds_ = true;
};

}  // namespace

bool is_cupti_held() { return !Subscription::current.expired(); }

std::shared_ptr<Resource> hold_cupti() try {
  return Subscription::shared();
} catch (const PointError&) {
  return nullptr;
}

std::shared_ptr<Resource> hold_cupti_showing_code(CubinReader reader) {
  const auto held = std::static_pointer_cast<Subscription>(hold_cupti());
  if (held) held->show_code(reader);
  return held;
}

std::unique_ptr<Tracer> start_cupti_tracer(Tracing tracing) {
  auto cheap = tracing == Tracing::calls && !is_cupti_held() ? start_cupti_call_tracer() : nullptr;
  return cheap ? std::move(cheap) : std::make_unique<CuptiTracer>(tracing);
}

}  // namespace syncscope

#else

bool syncscope::is_cupti_held() { return false; }

std::unique_ptr<syncscope::Tracer> syncscope::start_cupti_tracer(Tracing) {
  throw PointError(Status::unsupported, "this SyncScope was built without CUPTI's headers");
}

#endif
