#include "core/audit/measurement_builder.h"

#include <algorithm>

#include "core/audit/host_costs.h"
#include "core/audit/timer_parts.h"
#include "core/statistics/coverage.h"

namespace syncscope::trace {
namespace {

using std::chrono::microseconds;

/// The GPU's times are carried over to the host's clock, with an error of microseconds.
constexpr Time kSkew = microseconds(50);

/// Such a call returns only when its copy, and so all that is before it in the stream, has ended.
bool waits_for_its_copy(const Queued& queued) {
  if (queued.last->kind == WorkKind::pageable_download) return true;
  return queued.call->kind == CallKind::copy &&
         (queued.last->kind == WorkKind::pageable_upload || queued.last->end <= queued.call->end);
}

Time time_taken(const Queued& queued) { return queued.last->end - queued.start; }

Duration head_start_at(const ThreadQueue& queue, Time start) {
  const std::span<const Queued> before = queue.queued_between(Time::min(), start);
  if (before.empty() || !before.back().last->has_ended()) return {};
  const Queued& last = before.back();
  const std::span<const Call> since = queue.calls_between(last.call->start, start);
  constexpr std::size_t kAtOnce = 8;
  const bool is_ahead =
      since.size() <= kAtOnce && std::ranges::none_of(since, [](const Call& call) {
        return call.kind == CallKind::wait || call.kind == CallKind::copy;
      });
  return is_ahead ? time_taken(last) : Time{};
}

}  // namespace

MeasurementBuilder::MeasurementBuilder(const ProcessFacts& facts, TimerSource means, const Use& use)
    : facts_(facts), from_(use.from), to_(use.to), first_start_(use.first_start) {
  timed_.start = from_;
  timed_.means = means;
  timed_.length = to_ - from_;
  timed_.read = use.read.value_or(Duration{});
  timed_.is_unread = !use.read;
  timed_.error = use.error;
  timed_.lacks_end = use.is_part_of_graph;
  timed_.is_launch_blocking = facts.process().notices.contains(Notice::launch_blocking);
}

void MeasurementBuilder::add(const ThreadQueue& queue) {
  const std::span<const Queued> queued = queue.queued_between(from_, to_);
  for (const Queued& one : queued) add_queued(one);
  for (const Call& call : queue.calls_between(from_, to_)) add_call(call);
  const std::span<const Time> unrecorded = queue.unrecorded();
  if (std::ranges::lower_bound(unrecorded, from_) != std::ranges::lower_bound(unrecorded, to_) ||
      (!queued.empty() && facts_.process().device_launches_from < to_))
    timed_.lacks_end = true;
  const HostCosts costs = host_costs(facts_, queue, from_, to_);
  timed_.start_up += costs.start_up;
  timed_.tuning += costs.tuning;
  timed_.allocation += costs.allocation;
  timed_.cold = std::max<Duration>(timed_.cold, costs.cold);
  last_wait_ = std::max(last_wait_, costs.last_wait);
  const std::span<const Read> reads = queue.reads_between(from_, to_);
  timed_.is_profiled = timed_.is_profiled || std::ranges::any_of(reads, [&](const Read& read) {
                         return facts_.is_profiler(read);
                       });
  if (const auto since_first = queue.queued_between(first_start_.value_or(to_), to_);
      since_first.size() > queued.size())
    timed_.whole = since_first.back().last_work->end - since_first.front().start;
  timed_.head_start = std::max(timed_.head_start, head_start_at(queue, from_));
  add_earlier(queue);
}

void MeasurementBuilder::add_earlier(const ThreadQueue& queue) {
  if (const auto before = queue.queued_between(Time::min(), from_); !before.empty())
    last_work_end_ = std::max(last_work_end_, before.back().last_work->end);
  if (queue.pending_at(from_)) timed_.has_seen_kernel = true;
  const Work* const work = queue.pending_work_at(from_);
  // A pageable upload returns once it is staged. The little that is left is no bug.
  if (!work || work->kind == WorkKind::pageable_upload) return;
  const auto saw_its_end = [&](const Call& call) {
    return call.end + kSkew > work->end &&
           (call.kind == CallKind::wait || call.kind == CallKind::copy);
  };
  const std::span<const Call> before = queue.calls_between(Time::min(), from_);
  if (std::ranges::any_of(before.last(std::min<std::size_t>(before.size(), 4)), saw_its_end))
    return;
  if (!earlier_ || work->end > earlier_->end) earlier_ = work;
}

bool MeasurementBuilder::has_work() const {
  return first_ || timed_.lacks_end || timed_.has_failed_launch || timed_.escaped_kernel != 0;
}

Measurement MeasurementBuilder::finish() {
  timed_.host_tail = std::max(to_ - last_call_end_, Time{});
  timed_.waits = waits_.size();
  if (last_work_end_ != Time::min()) timed_.idle_before = std::max(from_ - last_work_end_, Time{});
  if (first_) sum_up_work();
  if (timed_.means == TimerSource::events) measure_as_events();
  // Threads may start up side by side. Tuning keeps the GPU busy, so events see all of it.
  timed_.tuning = std::min(timed_.tuning, timed_.length);
  timed_.start_up = std::min(timed_.start_up + timed_.tuning, timed_.length);
  timed_.covered = timed_.length;
  if (timed_.means != TimerSource::events && first_) measure_as_host();
  timed_.left_out = timed_.covered - timed_.length;
  if (const Bytes held = facts_.footprint_at(to_); held <= facts_.process().cache)
    timed_.cached = held;
  return timed_;
}

void MeasurementBuilder::add_queued(const Queued& queued) {
  timed_.has_kernel = timed_.has_kernel || queued.has_kernel;
  if (facts_.process().debug_kernels.contains(queued.last->name))
    timed_.debug_kernel = queued.last->name;
  if (!queued.last->has_ended()) {
    timed_.lacks_end = true;
    return;
  }
  work_.push_back(&queued);
  if (!first_ || queued.start < first_->start) first_ = &queued;
  if (!last_ || queued.last->end > last_->last->end) last_ = &queued;
  if (queued.has_kernel && queued.last->end <= to_ + kSkew) timed_.has_seen_kernel = true;
  if (waits_for_its_copy(queued)) add_wait(*queued.call);
  const Time length = queued.last->end - queued.last->start;
  if (queued.last->end <= to_ || length < longest_late_) return;
  longest_late_ = length;
  timed_.late_work = queued.last->name;
}

void MeasurementBuilder::add_wait(const Call& call) {
  waits_.push_back(&call);
  last_wait_ = std::max(last_wait_, call.start);
  timed_.blocked += call.end - call.start;
}

void MeasurementBuilder::add_call(const Call& call) {
  last_call_end_ = std::max(last_call_end_, call.end);
  if (call.kind == CallKind::wait) add_wait(call);

  if (call.kind != CallKind::launch) return;
  if (call.error != 0) timed_.has_failed_launch = true;
  if (const Work* const kernel = call.operands != 0 ? facts_.escaped_from(call) : nullptr) {
    timed_.escaped += kernel->end - kernel->start;
    timed_.escaped_kernel = kernel->name;
  }
}

void MeasurementBuilder::sum_up_work() {
  std::vector<const Queued*> by_start = work_;
  std::ranges::sort(by_start, {}, &Queued::start);
  const Queued* const longest =
      std::ranges::max(work_, {}, [](const Queued* one) { return time_taken(*one); });
  std::map<std::uint32_t, std::pair<Time, Time>> streams;
  Coverage<Time> busy;
  for (const Queued* one : by_start) {
    const Work& work = *one->last;
    busy.add(one->start, work.end);
    streams.try_emplace(work.stream, one->start, work.end).first->second.second = work.end;
    if (work.name != longest->last->name && work.kind != WorkKind::fill)
      timed_.has_one_kind = false;
  }
  timed_.pieces = work_.size();
  timed_.streams = streams.size();
  timed_.longest_work = longest->last->name;
  timed_.busy += busy.length();
  timed_.work_end = busy.end();
  timed_.span = busy.end() - first_->start;
  timed_.fits_one_stream = std::ranges::any_of(streams, [&](const auto& stream) {
    return stream.second.second - stream.second.first <= 1.1 * timed_.read;
  });
  look_at_kernels();
}

void MeasurementBuilder::look_at_kernels() {
  const ProcessTrace& process = facts_.process();
  timed_.is_empty = process.empty_kernels.contains(timed_.longest_work);
  std::size_t kernels = 0;
  std::size_t slivers = 0;
  const Work* warm_up = nullptr;
  for (const Queued* one : work_) {
    // Only a graph's launch has operands.
    const bool is_graph = one->call->kind == CallKind::launch && one->call->operands != 0;
    timed_.has_graph = timed_.has_graph || is_graph;
    timed_.nodes += is_graph ? facts_.work_of(*one->call).size() : 1;
    kernels += one->has_kernel ? 1 : 0;
    if (const Work* const twin = facts_.far_longer_twin(*one);
        twin && twin->start < first_->start) {
      warm_up = twin;
      ++slivers;
    }
    const auto seen = process.zeros.find(one->call->correlation);
    if (seen != process.zeros.end() && one->last->name == timed_.longest_work)
      timed_.zeros = seen->second;
  }
  if (warm_up && 2 * slivers >= kernels && (timed_.has_one_kind || slivers == kernels))
    timed_.warm_up = warm_up->end - warm_up->start;
}

std::vector<TimerPart> MeasurementBuilder::parts() const {
  return parts_of(facts_, timed_, work_, waits_, earlier_);
}

/// JAX waits on another thread, and some programs watch a flag in mapped memory. Either shows as
/// a long silence that ends just after the work does.
bool MeasurementBuilder::is_woken_by_its_work() const {
  const Time end = last_->last->end;
  const Time silence = end - last_call_end_;
  return end <= to_ && silence > microseconds(200) && to_ - end < silence / 2;
}

/// Simulates its work with no earlier work ahead, up to the call that waited for that.
Time MeasurementBuilder::held_by_earlier_work() const {
  const Call* wait = nullptr;
  for (const Call* one : waits_) {
    // A query returns at once; the polling before it was not recorded.
    if (one->end + kSkew >= earlier_->end && (!wait || one->start < wait->start) &&
        !facts_.process().names[one->name].ends_with("Query"))
      wait = one;
  }
  const bool ends_with_its_work = to_ - timed_.work_end < kSkew + (to_ - from_) / 10;
  if (!wait && !(timed_.has_waited && ends_with_its_work)) return {};
  Time real_end = earlier_->end;
  Time free_end = wait ? wait->start : from_;
  Time queue_end = from_;
  for (const Queued* one : work_) {
    if (wait && one->call->start > wait->start) continue;
    const Time issued = std::min(one->call->end, one->call->start + microseconds(10));
    queue_end = std::max(queue_end, issued) + time_taken(*one);
    real_end = std::max(real_end, one->last->end);
  }
  // A wait that returned before the earlier work ended was for something else.
  if (wait) real_end = std::min(real_end, wait->end);
  if (!wait && first_->start + kSkew < earlier_->end) return {};
  free_end = std::max(free_end, queue_end);
  return std::clamp(real_end - free_end, Time{}, std::min(earlier_->end, to_) - from_);
}

void MeasurementBuilder::measure_as_host() {
  timed_.has_waited = last_wait_ >= last_->call->start || is_woken_by_its_work();
  const Time held = earlier_ ? held_by_earlier_work() : Time{};
  const Time end = last_->last->end;
  const bool is_staged =
      last_->call->kind == CallKind::copy && last_->last->kind == WorkKind::pageable_upload;
  if (end > to_ + (timed_.has_waited ? kSkew : microseconds(2)) && !is_staged) {
    timed_.overhang = end - to_;
    const Time queued_for = std::max(first_->start - first_->call->end, held);
    timed_.covered = std::max<Duration>(end - from_ - queued_for, timed_.length);
  }
  // In a steady loop, each turn waits for the one before as long as the next waits for it.
  timed_.backlog = std::max<Duration>(held - timed_.overhang, Duration{});
  if (!earlier_) return;
  timed_.earlier_work = earlier_->name;
  timed_.is_behind_kernel = earlier_->kind == WorkKind::kernel;
}

/// What the host does between two events counts only as far as the GPU had to wait for it.
void MeasurementBuilder::measure_as_events() {
  timed_.has_waited = true;
  if (!timed_.is_unread) timed_.length = timed_.read;
  const Time starved = to_ - (earlier_ ? earlier_->end : from_);
  Duration spare = std::max(std::min<Duration>(timed_.read - timed_.busy, starved), Duration{});
  for (Duration* const cost : {&timed_.start_up, &timed_.allocation}) {
    *cost = std::min(*cost, spare);
    spare -= *cost;
  }
  timed_.idle = spare;
}

}  // namespace syncscope::trace
