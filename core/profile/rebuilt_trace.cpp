#include "core/profile/rebuilt_trace.h"

#include <algorithm>

#include "core/trace/call_kinds.h"

namespace syncscope::trace {
namespace {

/// A trace's times are above zero, and a timeline's may be below.
constexpr Time kRebuiltOrigin = std::chrono::hours(24 * 365);

}  // namespace

RebuiltTrace::RebuiltTrace(const TimelineIndex& index)
    : index_(index), calls_(index.labels().size()) {
  const Timeline& timeline = index.timeline();
  std::map<std::size_t, std::size_t> threads;
  for (std::size_t id = 0; id < calls_.size(); ++id) {
    const SpanLabel& label = timeline.labels[id];
    const bool is_call = index.labels()[id].is_call();
    process_.add_name(is_call ? label.name : "");
    process_.sites.push_back(
        is_call ? Site{{.module = label.host && label.host->is_native ? 1U : 0U}} : Site{});
    if (!is_call || index.labels()[id].process != timeline.main_process) continue;
    const auto [thread, is_new] = threads.try_emplace(label.lane, threads.size());
    if (is_new) process_.threads.push_back({timeline.lanes[label.lane].name});
    calls_[id] = {wire::kind_of_call(label.name).value_or(CallKind::launch), thread->second};
  }
  places_.emplace(process_);
  for (SiteId site = 1; const SpanLabel& label : timeline.labels) {
    const HostTraits host = label.host.value_or(HostTraits{});
    if (label.kind == SpanKind::host || index.labels()[site - 1].is_call())
      places_->assume(site,
                      {host.activity, label.location.value_or(Location{}), host.detail,
                       host.is_waiting, host.is_unsampled},
                      label.kind == SpanKind::host);
    ++site;
  }
}

/// They end with the last whose work or idle stretch lies in the window. They begin with the first
/// such, or with a call that was still under way as the window began.
std::optional<RebuiltTrace::Spots> RebuiltTrace::calls_for(Window window) const {
  std::optional<Spot> first;
  std::optional<Spot> last;
  for (std::size_t block = 0; block < index_.block_count(); ++block) {
    const BlockSummary& summary = index_.summary(block);
    if (summary.process != index_.timeline().main_process || summary.calls == 0 ||
        !meet(summary.counted, window) || (first && !meet(summary.on_gpu, window)))
      continue;
    const TimelineIndex::Spans spans = index_.spans(block);
    std::optional<Spot> call;
    for (std::size_t at = 0; at < spans->size(); ++at) {
      const PackedSpan& span = (*spans)[at];
      const bool is_call = index_.labels()[span.label].is_call() && index_.label_of(span).host;
      if (is_call) call = {block, at};
      if (span.end <= window.from || span.start >= window.to || !call) continue;
      if (!first && (is_call || span.is_on_gpu)) first = call;
      if (span.is_on_gpu) last = call;
    }
  }
  return first && last ? std::optional(Spots{*first, *last}) : std::nullopt;
}

RebuiltTrace::Spot RebuiltTrace::before_queue(Spot first) const {
  // A stream's queue holds about a thousand launches, of three spans each.
  constexpr std::size_t kQueuedSpans = 3500;
  if (first.index >= kQueuedSpans) return {first.block, first.index - kQueuedSpans};
  for (std::size_t block = first.block; block-- > 0;) {
    const BlockSummary& summary = index_.summary(block);
    if (summary.process != index_.timeline().main_process || summary.on_gpu == kNoTime ||
        summary.calls == 0)
      continue;
    const TimelineIndex::Spans spans = index_.spans(block);
    const auto end = static_cast<std::size_t>(
        std::find_if(spans->rbegin(), spans->rend(), std::mem_fn(&PackedSpan::is_on_gpu)).base() -
        spans->begin());
    return {block, end - std::min(end, kQueuedSpans - first.index)};
  }
  return {first.block, 0};
}

void RebuiltTrace::add_span(const PackedSpan& span) {
  const SpanLabel& label = index_.label_of(span);
  const SiteId site = span.label + 1;
  const Window time{span.start + kRebuiltOrigin, span.end + kRebuiltOrigin};
  if (label.kind == SpanKind::host) process_.samples.push_back({time.to, site});
  if (label.kind == SpanKind::work && correlation_ > 0)
    process_.work.push_back({time.from, time.to, Bytes{span.amount}, 0, correlation_,
                             static_cast<std::uint32_t>(label.lane),
                             label.work.value_or(WorkKind::kernel)});
  if (!index_.labels()[span.label].is_call() || !label.host ||
      index_.labels()[span.label].process != index_.timeline().main_process)
    return;
  const CallLabel& call = calls_[span.label];
  process_.threads[call.thread].calls.push_back({time.from, time.to, site, site, ++correlation_,
                                                 label.tone == Tone::bad ? 1U : 0U, call.kind});
}

std::uint32_t RebuiltTrace::add_spans(const Spots& spots) {
  std::uint32_t first_in_scope = 0;
  const Spot from = before_queue(spots.first);
  for (std::size_t block = from.block; block <= spots.second.block; ++block) {
    if (index_.summary(block).process != index_.timeline().main_process ||
        index_.summary(block).calls == 0)
      continue;
    const TimelineIndex::Spans spans = index_.spans(block);
    for (Spot at{block, block == from.block ? from.index : 0}; at.index < spans->size();
         ++at.index) {
      const PackedSpan& span = (*spans)[at.index];
      if (at > spots.second && !span.is_on_gpu) break;
      add_span(span);
      if (at == spots.first) first_in_scope = correlation_;
    }
  }
  return first_in_scope;
}

const TracePart* RebuiltTrace::part_for(Window window, Scope scope) {
  part_.reset();
  const std::optional<Spots> spots = calls_for(window);
  if (!spots) return nullptr;
  for (ThreadTrace& thread : process_.threads) thread.calls.clear();
  process_.work.clear();
  process_.samples.clear();
  correlation_ = 0;
  const std::uint32_t first_in_scope = add_spans(*spots);
  for (ThreadTrace& thread : process_.threads) {
    if (!std::ranges::is_sorted(thread.calls, {}, &Call::start))
      std::ranges::stable_sort(thread.calls, {}, &Call::start);
  }
  std::ranges::stable_sort(process_.samples, {}, &HostSample::at);
  if (process_.work.empty()) return nullptr;
  TracePart& part = part_.emplace(process_, namer_, *places_);
  for (CallIndex index = 0; index < part.sequence.size(); ++index) {
    if (part.sequence.calls[index].call->correlation >= first_in_scope) part.scopes[index] = scope;
  }
  return part.sequence.size() > 0 ? &part : nullptr;
}

}  // namespace syncscope::trace
