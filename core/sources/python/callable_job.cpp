#include "core/sources/python/callable_job.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace syncscope {
namespace {

/// The caller's stream, but a wait is for all the work of a callable, wherever it went.
class AllStreams : public Stream {
 public:
  AllStreams(Stream& callers, std::function<void()> wait)
      : callers_(callers), wait_(std::move(wait)) {}

  void record(Event& event) override { callers_.record(event); }
  void copy(void* to, const void* from, Bytes bytes) override { callers_.copy(to, from, bytes); }
  void clear(void* memory, Bytes bytes) override { callers_.clear(memory, bytes); }
  void synchronize() override {
    wait_();
    callers_.synchronize();
  }

 private:
  Stream& callers_;
  std::function<void()> wait_;
};

class CallableJob : public UserJob {
 public:
  CallableJob(std::vector<std::unique_ptr<WatchedCallable>> callables, Device& device,
              const CallableProfile& profile, std::string name, bool has_reference)
      : callables_(std::move(callables)),
        device_(device),
        traits_(profile.traits),
        uses_(profile.uses),
        name_(std::move(name)),
        is_unfinished_(has_reference && profile.seen.leaves_work_to_thread),
        callers_(device.borrow_stream(callables_.front()->code->placement().stream.value_or(0))),
        all_(*callers_, [this] {
          callables_[last_]->code->settle();
          device_.drain();
        }) {
    traits_.stream = traits_.eludes_events.empty() ? callers_.get() : &all_;
    traits_.can_be_captured = false;
  }

  void launch(Stream& /*stream*/) override {
    last_ = std::exchange(next_, (next_ + 1) % callables_.size());
    callables_[last_]->code->call();
  }

  CheckResult check(Stream& /*stream*/) override {
    if (is_unfinished_)
      throw PointError(Status::wrong_result,
                       "its outputs are not ready when it returns, because it leaves work to "
                       "another thread");
    return {};
  }

  void queue_restore(Stream& stream) override {
    std::optional<WatchedArrays>& arrays = callables_[last_]->arrays;
    if (!traits_.works_in_place || !arrays) return;
    // Nothing else orders the copies with its work.
    const bool must_wait = traits_.stream == &all_ || !device_.info().is_gpu;
    if (must_wait) all_.synchronize();
    arrays->queue_restore(stream);
    if (must_wait) all_.synchronize();
  }

  void restore(Stream& stream) override {
    if (!traits_.works_in_place) return;
    queue_restore(stream);
    stream.synchronize();
  }

  LaunchTraits traits() const override { return traits_; }
  std::vector<std::string> stages() const override { return {name_}; }

  Instance& instance() override { return *callables_.front()->code; }
  const ArrayUses* known_uses() const override { return &uses_; }
  void rewind() override { next_ = 0; }
  bool was_instance_last() const override { return last_ == 0; }

 private:
  std::vector<std::unique_ptr<WatchedCallable>> callables_;
  std::size_t last_ = 0;
  std::size_t next_ = 0;
  Device& device_;
  LaunchTraits traits_;
  ArrayUses uses_;
  std::string name_;
  bool is_unfinished_;
  std::unique_ptr<Stream> callers_;
  AllStreams all_;
};

}  // namespace

WatchedCallable::WatchedCallable(std::unique_ptr<Callable> made, const Site& site,
                                 const ArrayUses* known)
    : code(std::move(made)), tools(site.device, site.stream) {
  if (!known || known->adds_gradients || std::ranges::count(known->each, ArrayUse::updated) > 0)
    arrays.emplace(*code, tools, known);
}

std::unique_ptr<UserJob> make_callable_job(std::vector<std::unique_ptr<WatchedCallable>> callables,
                                           Device& device, const CallableProfile& profile,
                                           std::string name, bool has_reference) {
  return std::make_unique<CallableJob>(std::move(callables), device, profile, std::move(name),
                                       has_reference);
}

}  // namespace syncscope
