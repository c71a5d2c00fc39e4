#include "core/trace/trace_timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "core/model/format.h"
#include "core/model/kernel_names.h"

namespace syncscope::trace {
namespace {

Window stretch_to_show(const std::vector<ProcessView>& processes) {
  std::vector<Time> starts;
  std::optional<Time> first_featured;
  for (const ProcessView& process : processes) {
    for (const ThreadTrace& thread : process.trace->threads) {
      for (const Call& call : thread.calls) starts.push_back(call.start);
    }
    for (const Work& work : process.trace->work) {
      if (work.has_ended()) starts.push_back(work.start);
    }
    for (const Track& track : process.tracks) {
      for (const auto& [start, length] : track.uses) {
        if (!process.window.holds(start)) continue;
        starts.push_back(start);
        if (track.is_featured) first_featured = std::min(first_featured.value_or(start), start);
      }
    }
  }
  if (starts.size() <= kMostSpans) return {};
  const auto before = static_cast<std::size_t>(
      std::ranges::count_if(starts, [&](Time start) { return start < first_featured; }));
  const std::size_t lead = std::min(before, kMostSpans / 10);
  const auto first = starts.begin() + static_cast<std::ptrdiff_t>(
                                          std::min(before - lead, starts.size() - kMostSpans));
  std::ranges::nth_element(starts, first);
  std::nth_element(first + 1, first + kMostSpans - 1, starts.end());
  return {*first, first[kMostSpans - 1] + Time{1}};
}

class TimelineBuilder {
 public:
  TimelineBuilder(Window stretch, const std::vector<ProcessView>& processes)
      : stretch_(stretch), has_several_(processes.size() > 1) {
    for (const ProcessView& process : processes) {
      std::set<NameId> seen;
      for (const Work& work : process.trace->work) {
        const std::string& name = process.trace->names[work.name];
        if (seen.insert(work.name).second) names_[name] = telling_name(name);
      }
    }
    names_ = distinct_kernel_names(std::move(names_));
    for (auto& [whole, name] : names_) name = abridged(name);
  }

  void add(const ProcessView& process) {
    process_ = process.trace;
    causes_.clear();
    threads_.clear();
    streams_.clear();

    for (const Track& track : process.tracks) {
      const std::string name = fmt::format("{} ({})", track.location.text, track.label);
      for (const auto& [start, length] : track.uses) {
        if (!stretch_.holds(start) || !process.window.holds(start)) continue;
        add_span({SpanKind::timer, name, start, start + length, thread_lane(track.thread), -1,
                  track.location.text, track.tone});
      }
    }
    for (std::size_t i = 0; i < process.queues.size(); ++i) {
      add_calls(*process.trace, process.queues[i], i);
      add_ranges(process.trace->threads[i], i);
    }
    const int first_stream = static_cast<int>(timeline_.streams.size());
    add_work(*process.trace);
    for (const Span& step : process.steps) {
      if (!streams_.empty() && stretch_.holds(std::chrono::round<Time>(step.start)))
        timeline_.steps.emplace_back(step).stream = first_stream;
    }
  }

  Timeline finish() && {
    if (timeline_.spans.empty()) return {};
    const Duration origin = std::ranges::min(timeline_.spans, {}, &Span::start).start;
    // Rounded to nanoseconds, which keeps a saved recording short.
    const auto shifted = [&](Duration time) {
      return Duration(std::max(std::chrono::round<Time>(time - origin), Time{}));
    };
    for (std::vector<Span>* spans : {&timeline_.spans, &timeline_.ranges, &timeline_.steps}) {
      for (Span& span : *spans) {
        span.start = shifted(span.start);
        span.end = shifted(span.end);
      }
    }
    return std::move(timeline_);
  }

 private:
  int lane_of(std::map<std::size_t, int>& known, std::size_t key, std::vector<LaneName>& lanes,
              const auto& name) {
    const auto [lane, is_new] = known.emplace(key, lanes.size());
    if (is_new) lanes.push_back({has_several_ ? process_->name : "", name()});
    return lane->second;
  }

  int thread_lane(std::size_t thread) {
    return lane_of(threads_, thread, timeline_.threads,
                   [&] { return process_->threads[thread].name; });
  }

  /// One that is still open at the end has no length, and is left out.
  void add_ranges(const ThreadTrace& thread, std::size_t index) {
    std::vector<RangeChange> open;
    for (const RangeChange& change : thread.ranges) {
      if (change.opens) {
        open.push_back(change);
      } else if (!open.empty() && process_->ranges[open.back().range].parent == change.range) {
        if (change.at > stretch_.from && open.back().at < stretch_.to &&
            timeline_.ranges.size() < kMostSpans)
          timeline_.ranges.push_back({SpanKind::timer,
                                      process_->names[process_->ranges[open.back().range].name],
                                      open.back().at, change.at, thread_lane(index)});
        open.pop_back();
      }
    }
  }

  bool add_span(Span span) {
    if (timeline_.spans.size() == kMostSpans) return false;
    timeline_.spans.push_back(std::move(span));
    return true;
  }

  void add_calls(const ProcessTrace& process, const ThreadQueue& queue, std::size_t thread) {
    for (const Call& call : queue.calls_between(stretch_.from, stretch_.to)) {
      const Work* const pending =
          call.kind == CallKind::launch ? nullptr : queue.pending_at(call.start);
      const bool blocks = call.kind == CallKind::wait || (pending && pending->end < call.end);
      const bool is_added =
          add_span({blocks ? SpanKind::blocked : SpanKind::call,
                    process.names[call.name] + (call.error != 0 ? " (failed)" : ""), call.start,
                    call.end, thread_lane(thread)});
      if (is_added && call.kind <= CallKind::fill)
        causes_[call.correlation] = static_cast<int>(timeline_.spans.size() - 1);
    }
  }

  void add_work(const ProcessTrace& process) {
    for (const Work& work : process.work) {
      if (!work.has_ended() || !stretch_.holds(work.start)) continue;
      const std::string& whole = process.names[work.name];
      const std::string& name = names_.at(whole);
      if (name != whole) timeline_.full_names.try_emplace(name, whole);
      const auto cause = causes_.find(work.correlation);
      const int lane =
          lane_of(streams_, std::size_t{work.device} << 32 | work.stream, timeline_.streams,
                  [&] { return fmt::format("GPU {}, stream {}", work.device, work.stream); });
      add_span({SpanKind::work, name, work.start, work.end, lane,
                cause == causes_.end() ? -1 : cause->second});
    }
  }

  Window stretch_;
  bool has_several_;
  std::map<std::string, std::string> names_;  ///< Of the work, by its full names.
  Timeline timeline_;
  // These are of the process that is being added.
  const ProcessTrace* process_ = nullptr;
  std::unordered_map<std::uint32_t, int> causes_;
  std::map<std::size_t, int> threads_;
  std::map<std::size_t, int> streams_;
};

}  // namespace

ProcessTrace excerpt_of(const ProcessTrace& process, Window window) {
  ProcessTrace excerpt{.names = process.names, .ranges = process.ranges, .name = process.name};
  std::unordered_set<std::uint32_t> called;
  for (const ThreadTrace& thread : process.threads) {
    ThreadTrace& kept = excerpt.threads.emplace_back(ThreadTrace{thread.name});
    kept.calls = {std::ranges::lower_bound(thread.calls, window.from, {}, &Call::start),
                  std::ranges::lower_bound(thread.calls, window.to, {}, &Call::start)};
    for (const Call& call : kept.calls) called.insert(call.correlation);
    // The ranges that are open at either end are kept whole.
    const auto is_outside = [](const RangeChange& change) { return change.range == 0; };
    const auto first = std::ranges::lower_bound(thread.ranges, window.from, {}, &RangeChange::at);
    const auto last =
        std::find_if(std::ranges::lower_bound(thread.ranges, window.to, {}, &RangeChange::at),
                     thread.ranges.end(), is_outside);
    kept.ranges = {
        std::find_if(std::reverse_iterator(first), thread.ranges.rend(), is_outside).base(),
        last == thread.ranges.end() ? last : last + 1};
  }
  std::ranges::copy_if(process.work, std::back_inserter(excerpt.work),
                       [&](const Work& work) { return called.contains(work.correlation); });
  return excerpt;
}

void add_timeline(Analysis& analysis, const std::vector<ProcessView>& processes, std::string id,
                  std::string title) {
  const Window stretch = stretch_to_show(processes);
  TimelineBuilder builder(stretch, processes);
  for (const ProcessView& process : processes) builder.add(process);
  analysis.timeline = std::move(builder).finish();
  analysis.timeline.id = std::move(id);
  analysis.timeline.title = std::move(title);
  analysis.timeline.source = "CUPTI";
  if (stretch.to == Time::max()) return;
  analysis.report.notes.push_back(fmt::format(
      "The timeline shows only {} consecutive spans. The tables and findings cover the whole run.",
      format_count(kMostSpans)));
}

}  // namespace syncscope::trace
