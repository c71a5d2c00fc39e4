#include "kernels/cuda/cupti_tracer.h"

#include <cstring>

#include "core/model/errors.h"
#include "kernels/host/attached_tool.h"

#ifdef SYNCSCOPE_CUPTI_FOLDER

#include <cupti.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <set>
#include <unordered_map>

#include "core/os/symbols.h"
#include "kernels/cuda/cupti_library.h"
#include "kernels/cuda/cupti_records.h"
#include "kernels/host/host_clock.h"

namespace syncscope {
namespace {

struct RawWork {
  std::string name;
  std::uint64_t start;
  std::uint64_t end;
  std::uint32_t stream;
  std::uint32_t correlation;
  Extents grid;
  Extents block;
  std::uint32_t gpu;
};

/// CUPTI's callbacks take no context, and may come from a thread of its own.
struct Inbox {
  std::mutex mutex;
  std::vector<RawWork> work;
  bool has_lost_work = false;
  std::unordered_map<std::uint32_t, std::uint64_t> call_starts;
  std::vector<TracedCall> calls;

  static Inbox& get() {
    static Inbox inbox;
    return inbox;
  }

  void receive(const CUpti_Activity* record) {
    if (const auto read = read_cupti_work(record)) {
      if (read->end == 0) return;
      const bool is_kernel = read->kind == CuptiWork::Kind::kernel;
      work.push_back({is_kernel ? std::string(bare_name(demangled(read->name))) : read->name,
                      read->start, read->end, read->stream, read->correlation, read->grid,
                      read->block, read->device});
    } else if (record->kind == CUPTI_ACTIVITY_KIND_RUNTIME ||
               record->kind == CUPTI_ACTIVITY_KIND_DRIVER) {
      const auto& call = *reinterpret_cast<const CUpti_ActivityAPI*>(record);
      call_starts[call.correlationId] = call.start;
      if (record->kind != CUPTI_ACTIVITY_KIND_RUNTIME) return;
      const char* name = "";
      SYNCSCOPE_CUPTI(cuptiGetCallbackName)(CUPTI_CB_DOMAIN_RUNTIME_API, call.cbid, &name);
      // Without its version: "cudaMalloc_v3020".
      calls.push_back({{name, std::strcspn(name, "_")}, static_cast<int>(call.returnValue)});
    }
  }
};

void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *size = 64 * kKi;
  *buffer = static_cast<std::uint8_t*>(std::malloc(*size));
  *most_records = 0;
}

void CUPTIAPI read_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t, std::size_t filled) {
  Inbox& inbox = Inbox::get();
  const std::lock_guard lock(inbox.mutex);
  auto* const next_record = SYNCSCOPE_CUPTI(cuptiActivityGetNextRecord);
  for (CUpti_Activity* record = nullptr; next_record(buffer, filled, &record) == CUPTI_SUCCESS;) {
    inbox.receive(record);
  }
  std::size_t dropped = 0;
  SYNCSCOPE_CUPTI(cuptiActivityGetNumDroppedRecords)(context, stream, &dropped);
  inbox.has_lost_work = inbox.has_lost_work || dropped > 0;
  std::free(buffer);
}

/// Before CUDA 12.6, finalising crashed programs that have graphs of their own.
bool may_finalize() { return !is_cupti_the_programs() || is_cupti_from_12_6(); }

/// torch.profiler stays subscribed once it has run. CUPTI traces kernels in one of two ways at a
/// time, so it refuses the other way only while that profiler is at work.
bool is_held_by_idle_profiler() {
  if (!attached_tool().empty() ||
      SYNCSCOPE_CUPTI(cuptiActivityEnable)(CUPTI_ACTIVITY_KIND_KERNEL) != CUPTI_SUCCESS)
    return false;
  return SYNCSCOPE_CUPTI(cuptiActivityDisable)(CUPTI_ACTIVITY_KIND_KERNEL) == CUPTI_SUCCESS;
}

/// CUPTI allows one subscriber. It slows every launch until it is finalised, even when disabled.
class Subscription : public Resource {
 public:
  Subscription() {
    const CUptiResult result = SYNCSCOPE_CUPTI(cuptiSubscribe)(&handle_, on_launched_code, this);
    is_borrowed_ =
        result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED && is_held_by_idle_profiler();
    if (!is_borrowed_) check_cupti(result);
  }

  ~Subscription() override {
    static_cast<void>(cudaDeviceSynchronize());
    for (const CUpti_ActivityKind kind : kinds_) disable_(kind);
    flush_(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    if (is_borrowed_) return;
    unsubscribe_(handle_);
    if (may_finalize_) finalize_();
  }

  /// A trial may trace while a whole pass does.
  static std::shared_ptr<Subscription> shared() {
    static std::weak_ptr<Subscription> current;
    auto held = current.expired() ? std::make_shared<Subscription>() : current.lock();
    current = held;
    return held;
  }

  void enable(CUpti_ActivityKind kind) {
    if (std::ranges::count(kinds_, kind) > 0) return;
    check_cupti(SYNCSCOPE_CUPTI(cuptiActivityEnable)(kind));
    kinds_.push_back(kind);
  }

  void show_code(CubinReader reader) {
    if (is_borrowed_) return;
    reader_ = reader;
    check_cupti(SYNCSCOPE_CUPTI(cuptiEnableCallback)(1, handle_, CUPTI_CB_DOMAIN_RESOURCE,
                                                     CUPTI_CBID_RESOURCE_MODULE_PROFILED));
  }

  void flush() { check_cupti(flush_(0)); }
  bool is_borrowed() const { return is_borrowed_; }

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

class CuptiTracer : public Tracer {
 public:
  explicit CuptiTracer(Tracing tracing) {
    check_cupti(SYNCSCOPE_CUPTI(cuptiActivityRegisterCallbacks)(lend_buffer, read_buffer));
    for (const CUpti_ActivityKind kind : kCuptiWorkKinds) subscription_->enable(kind);
    if (tracing == Tracing::work_and_calls) {
      subscription_->enable(CUPTI_ACTIVITY_KIND_RUNTIME);
      subscription_->enable(CUPTI_ACTIVITY_KIND_DRIVER);
    }
    origin_ = read_both_clocks();
    take_work();  // Whatever an earlier tracer left.
    has_lost_work();
  }

  std::vector<TracedWork> collect() override {
    subscription_->flush();
    std::vector<TracedWork> work = take_work();
    // The sum of what is left would read as a shorter time.
    if (has_lost_work()) throw PointError(Status::unsupported, "CUPTI dropped some of its records");
    return work;
  }

  std::vector<TracedCall> calls() const override { return calls_; }

 private:
  /// Since the last call.
  static bool has_lost_work() {
    Inbox& inbox = Inbox::get();
    const std::lock_guard lock(inbox.mutex);
    return std::exchange(inbox.has_lost_work, false);
  }

  /// The length of one count of CUPTI's clock. The profiler that we borrow it from may have set
  /// one that counts the processor's cycles.
  Duration length_of_a_count() const {
    if (!subscription_->is_borrowed()) return std::chrono::nanoseconds(1);
    const ClockPair now = read_both_clocks();
    return (now.host - origin_.host) /
           static_cast<double>(std::max<std::uint64_t>(now.stamp - origin_.stamp, 1));
  }

  std::vector<TracedWork> take_work() {
    const Duration unit = length_of_a_count();
    const auto on_host_clock = [&](std::uint64_t stamp) {
      return origin_.host + unit * static_cast<std::int64_t>(stamp - origin_.stamp);
    };
    Inbox& inbox = Inbox::get();
    const std::lock_guard lock(inbox.mutex);
    std::vector<TracedWork> traced;
    for (RawWork& raw : inbox.work) {
      const auto call = inbox.call_starts.find(raw.correlation);
      traced.push_back({std::move(raw.name), on_host_clock(raw.start), on_host_clock(raw.end),
                        static_cast<int>(raw.stream), std::nullopt, raw.grid, raw.block,
                        static_cast<int>(raw.gpu)});
      if (call != inbox.call_starts.end()) traced.back().issued = on_host_clock(call->second);
    }
    inbox.work.clear();
    calls_ = std::exchange(inbox.calls, {});
    inbox.call_starts.clear();
    std::ranges::sort(traced, {}, &TracedWork::start);
    return traced;
  }

  std::shared_ptr<Subscription> subscription_ = Subscription::shared();
  std::vector<TracedCall> calls_;
  ClockPair origin_;
};

}  // namespace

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
  return std::make_unique<CuptiTracer>(tracing);
}

}  // namespace syncscope

#else

std::unique_ptr<syncscope::Tracer> syncscope::start_cupti_tracer(Tracing) {
  throw PointError(Status::unsupported, "this SyncScope was built without CUPTI's headers");
}

#endif
